"""Ranking candidates by a weighted sum of named scores."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from polarized_vae.candidate import Candidate
from polarized_vae.syntax.words import split_words

DIGITS = 3  # of the scores that a candidate shows

Cost: TypeAlias = float | Callable[[np.ndarray], np.ndarray]  # of one unit of a score, or of all its values
WordChanges: TypeAlias = tuple[list[str], list[str]]  # the words dropped, and the words added


@dataclass(frozen=True)
class CandidatePool:
    """The unranked candidates of several inputs. Every sequence has an item for each candidate."""

    input_count: int
    owners: np.ndarray  # the input of each
    texts: Sequence[str]
    scores: Mapping[str, np.ndarray]
    changes: Sequence[WordChanges]

    def totals(self, costs: Mapping[str, Cost]) -> np.ndarray:
        """Higher is better. A score that has no cost is only reported."""
        totals = np.zeros(len(self.texts))
        for name, values in self.scores.items():
            cost = costs.get(name, 0.0)
            totals -= cost(values) if callable(cost) else cost * values.astype(float)
        return totals

    def best(
        self,
        totals: np.ndarray,
        count: int,
        allowed: Callable[[int, str], bool],
        key: Callable[[str], Hashable] | None = None,
    ) -> list[list[Candidate]]:
        """For each input, the best `count` that are `allowed` for it. Of texts with an equal `key`, one."""
        kept: list[dict[Hashable, int]] = [{} for _ in range(self.input_count)]
        for at in np.argsort(-totals, kind="stable").tolist():
            if len(own := kept[self.owners[at]]) < count and allowed(self.owners[at], self.texts[at]):
                own.setdefault(key(self.texts[at]) if key else at, at)
        return [[self._candidate(at, totals[at]) for at in own.values()] for own in kept]

    def _candidate(self, at: int, total: float) -> Candidate:
        scores = {name: round(float(values[at]), DIGITS) for name, values in self.scores.items()}
        return Candidate(self.texts[at], round(float(total), DIGITS), scores, *self.changes[at])


def word_changes(source: Sequence[str], output: Sequence[str]) -> WordChanges:
    before, after = Counter(source), Counter(output)
    return list((before - after).elements()), list((after - before).elements())


def plain_words(text: str) -> list[str]:
    """In lower case, and without punctuation."""
    return [word for word in split_words(text.lower()) if any(map(str.isalnum, word))]
