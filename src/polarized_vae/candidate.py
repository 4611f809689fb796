"""One of several outputs for an input. It is apart from `model`, so that importing it needs no torch."""

from collections import Counter
from typing import NamedTuple


class Candidate(NamedTuple):
    text: str
    score: float  # higher is better, among the candidates of one input
    scores: dict[str, float]  # what it is made of
    dropped: list[str]  # words of the source that it lacks
    added: list[str]  # words of its own that the source lacks
    confidence: float | None = None  # that it is natural and means the same, if the model has a check
    reason: str | None = None  # why the source came back unchanged; None for a rewrite


def unchanged_summary(reasons: Counter[str], total: int) -> str:
    """The warning that counts the inputs which came back as they were."""
    reason, count = reasons.most_common(1)[0]
    lead = "" if count == reasons.total() else f"The commonest reason, for {count:,}: "
    return f"{reasons.total():,} of {total:,} came back unchanged. {lead}{reason}"
