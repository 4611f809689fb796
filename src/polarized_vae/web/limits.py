"""What one request may ask of the API."""

from collections.abc import Sequence

from polarized_vae.model.steering import MAX_STRENGTH
from polarized_vae.support.errors import InputError
from polarized_vae.syntax.words import split_words
from polarized_vae.web.guards import MAX_BODY

MAX_BATCH = 256
MAX_CHARACTERS = 2000
MAX_CANDIDATES = 20
MAX_WORDS_WRITTEN = 2000
MAX_NEIGHBOURS = 100
MAX_STEPS = 50

STATED = {
    "body_bytes": MAX_BODY,
    "batch": MAX_BATCH,
    "characters": MAX_CHARACTERS,
    "candidates": MAX_CANDIDATES,
    "words_written": MAX_WORDS_WRITTEN,
    "neighbours": MAX_NEIGHBOURS,
    "steps": MAX_STEPS,
    "strength": MAX_STRENGTH,
}


def check_writing(texts: Sequence[str], exemplars: Sequence[Sequence[str]], count: int) -> None:
    """An output may be as long as its text or any of its exemplars. A lone exemplar serves every text."""
    words = [len(split_words(text)) for text in texts]
    for given in exemplars:
        theirs = [len(split_words(text)) for text in given] * (len(texts) if len(given) == 1 else 1)
        words[: len(theirs)] = map(max, words, theirs)
    if (total := sum(words) * count) > MAX_WORDS_WRITTEN:
        raise InputError(
            f"This asks for about {total:,} words (texts × their length × count), and one request may "
            f"write {MAX_WORDS_WRITTEN:,}. Send fewer texts at a time, or lower the count."
        )
