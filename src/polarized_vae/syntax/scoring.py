"""Labelled bracket scores, by the conventions of evalb with COLLINS.prm, at all sentence lengths."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate

from polarized_vae.support.errors import InputError
from polarized_vae.syntax.spans import Bracketing
from polarized_vae.syntax.tree import Tree

_PUNCTUATION = frozenset([",", ":", ".", "``", "''"])
_SAME_LABEL = {"PRT": "ADVP"}


@dataclass(frozen=True)
class Scores:
    """Percentages, pooled over the sentences."""

    sentences: int
    precision: float
    recall: float
    f1: float
    exact: float
    tagging: float


def score_trees(gold: Iterable[Tree], predicted: Iterable[Tree]) -> Scores:
    """ROOT and punctuation (by its gold tag) are not scored. Refuses trees of unequal length."""
    sentences = matched = wanted = found = exact = words = tagged = 0
    for gold_tree, tree in zip(gold, predicted, strict=True):
        truth, guess = Bracketing.from_tree(gold_tree), Bracketing.from_tree(tree)
        sentences += 1
        if len(truth.words) != len(guess.words):
            raise InputError(f"The two trees of sentence {sentences} differ in length. Use the gold words.")
        is_scored = [tag not in _PUNCTUATION for tag in truth.tags]
        positions = [0, *accumulate(is_scored)]
        true_brackets, brackets = _brackets(truth, positions), _brackets(guess, positions)
        matched += (true_brackets & brackets).total()
        wanted += true_brackets.total()
        found += brackets.total()
        exact += true_brackets == brackets
        words += sum(is_scored)
        tagged += sum(
            a == b for a, b, scored in zip(truth.tags, guess.tags, is_scored, strict=True) if scored
        )
    return Scores(
        sentences,
        precision=_percent(matched, found),
        recall=_percent(matched, wanted),
        f1=_percent(2 * matched, found + wanted),
        exact=_percent(exact, sentences),
        tagging=_percent(tagged, words),
    )


def _brackets(sentence: Bracketing, positions: list[int]) -> Counter[tuple[int, int, str]]:
    return Counter(
        (positions[start], positions[end], _SAME_LABEL.get(label, label))
        for (start, end), chain in sentence.phrases.items()
        for label in chain
        if positions[start] < positions[end]
    )


def _percent(part: int, whole: int) -> float:
    return round(100 * part / max(whole, 1), 2)
