"""The words that an edit drops, adds and leaves standing."""

from collections import Counter
from collections.abc import Mapping

import regex
from rapidfuzz.distance import Levenshtein

from polarized_vae.text.pretrained.edits import words

_NEGATION = regex.compile(r"not|no|never|cannot|.*n't")
_NEGATED = 4  # words after a negation
# The infiller readily puts "not" where a masked adjective stood, which seldom is where it belongs.
_MISPLACED_NEGATION = regex.compile(
    r"(?i)\b(?:very|so|too|quite|pretty|super|than|most|more|extremely|highly|such|an?|the) "
    r"(?:not|no|never)\b"
)
_NEUTRAL, _MARKED = 1.0, 1.6  # evidence up to which a word may stay, and from which it may go, at no cost


def dropped_and_added(source: str, edit: str) -> tuple[list[str], list[str]]:
    before, after = Counter(words(source)), Counter(words(edit))
    return [*(before - after).elements()], [*(after - before).elements()]


def is_edit(source: str, edit: str) -> bool:
    """Whether it changes a word, leaves one, and misplaces no negation."""
    misplaced = _MISPLACED_NEGATION.findall
    return words(edit) not in ([], words(source)) and len(misplaced(edit)) <= len(misplaced(source))


def word_scores(source: str, edit: str, evidence: Mapping[str, float]) -> dict[str, float]:
    """`evidence` is that of the source's words."""
    (dropped, added), after = dropped_and_added(source, edit), words(edit)
    negations = [at for at, word in enumerate(after) if word in added and _NEGATION.fullmatch(word)]
    standing = [
        word for at, word in enumerate(after) if not any(0 < at - own <= _NEGATED for own in negations)
    ]
    return {
        "words_changed": Levenshtein.distance(words(source), after),
        "neutral_dropped": sum(
            min(max(_MARKED - evidence.get(word, 0), 0), 1) for word in dropped if word not in ("a", "an")
        ),
        "evidence_left": sum(max(evidence.get(word, 0) - _NEUTRAL, 0) for word in standing),
        "negates": bool(negations),
        "repeats": sum(after.count(word) > 1 for word in set(added) if len(word) > 3),
    }
