"""A word-level model answers sentence by sentence, and shows only what keeps the protected spans."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from polarized_vae.candidate import Candidate
from polarized_vae.model.aligned import AlignedRequest
from polarized_vae.model.network import Network
from polarized_vae.model.request import Request
from polarized_vae.syntax.words import too_long
from polarized_vae.text.answers import answer_texts, unchanged
from polarized_vae.text.medium import TextMedium, require_text
from polarized_vae.text.placeholders import MaskedSentence
from polarized_vae.text.sequences import UNKNOWN, Sequences

NO_WORDS = "It has no words that may change."
NONE_KEPT = "No rewrite kept its numbers, links and other spans, and ended within the limit of words."

Allowed = Callable[[int, str], bool]  # whether an output may be shown for the input in this row
Write = Callable[[AlignedRequest, Allowed], list[list[Candidate]]]


def answer_by_sentence(
    medium: TextMedium[Any, Sequences], network: Network, request: Request, write: Write
) -> list[list[Candidate]]:
    """One candidate or more for each text that is not blank. `write` may find none for a sentence."""
    source, limit = medium.config.source, medium.config.text.max_words
    if not request.decoding.protect:
        aligned = AlignedRequest.of(request, network, medium.read)
        pairs = zip(aligned.examples[source], write(aligned, lambda *_: True), strict=True)
        return aligned.in_place([own or [unchanged(text, NONE_KEPT)] for text, own in pairs], [])

    def checked(texts: Sequence[str]) -> Sequences:
        """Says only which are blank. The texts that give the words are split, so they have no limit."""
        if texts is not request.exemplars.get(source, request.examples):
            medium.require_sentences(texts)
        for index, text in enumerate(texts):
            require_text(text, index)
        return Sequences.from_lists([UNKNOWN] * bool(text.strip()) for text in texts)

    whole = AlignedRequest.of(request, network, checked)
    own_texts = [text for text in request.examples if text.strip()]

    def of_sentences(rows: list[int], texts: list[str]) -> AlignedRequest:
        exemplars = {
            name: texts if name == source else [whole.examples[name][row] for row in rows]
            for name in request.exemplars
        }
        examples = [own_texts[row] for row in rows] if source in exemplars else texts
        split = replace(request, examples=examples, exemplars=exemplars, values={})
        values = {name: codes[rows] for name, codes in whole.values.items()}
        return replace(AlignedRequest.of(split, network, medium.read), values=values)

    def rewrite(rows: list[int], sentences: list[str]) -> list[list[Candidate]]:
        masked = [MaskedSentence(sentence, hide=bool(medium.config.copied)) for sentence in sentences]
        reasons = [_reason_to_leave(own, limit) for own in masked]
        tried = [at for at, reason in enumerate(reasons) if not reason]
        aligned = of_sentences([rows[at] for at in tried], [masked[at].text for at in tried])
        written = write(aligned, lambda row, text: masked[tried[row]].restore(text) is not None)
        found = dict(zip(tried, written, strict=True))
        return [
            [each._replace(text=own.restore(each.text) or "") for each in found.get(at, ())]
            or [unchanged(own.typed, reasons[at] or NONE_KEPT)]
            for at, own in enumerate(masked)
        ]

    return list(map(list, whole.in_place(answer_texts(whole.examples[source], rewrite), [])))


def _reason_to_leave(sentence: MaskedSentence, limit: int) -> str | None:
    if too_long(sentence.text, limit):
        return f"It is longer than the {limit} words that one sentence may have."
    return None if sentence.has_words else NO_WORDS
