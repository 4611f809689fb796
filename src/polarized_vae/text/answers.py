"""Texts are answered sentence by sentence. A sentence that cannot be rewritten comes back with the reason."""

import logging
from collections import Counter
from collections.abc import Callable, Sequence

from polarized_vae.candidate import Candidate, unchanged_summary
from polarized_vae.text.passages import Passage

logger = logging.getLogger(__name__)

HEADING = "It is a heading."
NO_PROSE = "It has no sentence, only code, a table or marks."

# From the row of each sentence's text, and the sentences, to one candidate or more for each.
SentenceRewriter = Callable[[list[int], list[str]], list[list[Candidate]]]


def unchanged(text: str, reason: str) -> Candidate:
    return Candidate(text, 0.0, {}, [], [], 1.0, reason)


def answer_texts(texts: Sequence[str], rewrite: SentenceRewriter) -> list[list[Candidate]]:
    """One candidate or more for each text."""
    passages = [Passage.of(text) for text in texts]
    rows = [row for row, passage in enumerate(passages) for _ in passage.places]
    found = iter(rewrite(rows, [sentence for passage in passages for sentence in passage.sentences]))
    return [_joined(passage, [next(found) for _ in passage.places]) for passage in passages]


def first_texts(found: Sequence[Sequence[Candidate]]) -> list[str]:
    """Bare texts carry no reason, so one warning counts the unchanged."""
    if reasons := Counter(own[0].reason for own in found if own and own[0].reason):
        logger.warning("%s", unchanged_summary(reasons, len(found)))
    return [own[0].text if own else "" for own in found]


def _joined(passage: Passage, found: list[list[Candidate]]) -> list[Candidate]:
    """The text's second candidate takes each sentence's second, or its first if it has no more."""
    rewritten = [own for own in found if not own[0].reason]
    if not rewritten:
        reasons = Counter(own[0].reason for own in found).most_common(1)
        without = HEADING if passage.has_heading else NO_PROSE
        return [unchanged(passage.text, str(reasons[0][0]) if reasons else without)]
    counts = {"sentences": len(found), "unchanged_sentences": len(found) - len(rewritten)}
    joined: dict[str, Candidate] = {}
    for rank in range(max(map(len, found))):
        parts = [own[rank % len(own)] for own in found]
        weakest = min((part for part in parts if not part.reason), key=lambda part: part.score)
        confidences = [part.confidence for part in parts if part.confidence is not None and not part.reason]
        text = passage.rewritten([part.text for part in parts])
        dropped = [word for part in parts for word in part.dropped]
        added = [word for part in parts for word in part.added]
        scores = weakest.scores | counts if len(found) > 1 else weakest.scores
        joined.setdefault(
            text, Candidate(text, weakest.score, scores, dropped, added, min(confidences, default=None))
        )
    return list(joined.values())
