"""A candidate and its source, cut into pieces that say what became of each word."""

from collections import Counter
from typing import Literal

from pydantic import BaseModel
from rapidfuzz.distance import LCSseq

from polarized_vae.support.typography import straight
from polarized_vae.syntax.words import plain_words, split_words

# "recast" is grammar that came or went, or a word in another form. None is spacing or punctuation.
Mark = Literal["kept", "recast", "dropped", "added"] | None
Piece = tuple[str, Mark]


class Marks(BaseModel):
    """The pieces of each join up to its text."""

    source: list[Piece]
    output: list[Piece]


def mark(source: str, output: str, dropped: list[str], added: list[str]) -> Marks:
    return Marks(
        source=_pieces(source, output, dropped, "dropped"), output=_pieces(output, source, added, "added")
    )


def _pieces(text: str, other: str, changed: list[str], change: Mark) -> list[Piece]:
    pieces: list[Piece] = []
    done = 0
    for word, mark in zip(split_words(text), _marks(text, other, changed, change), strict=True):
        start = text.index(word, done)
        pieces += [(text[done:start], None), (word, mark)]
        done = start + len(word)
    return [piece for piece in [*pieces, (text[done:], None)] if piece[0]]


def _marks(text: str, other: str, changed: list[str], change: Mark) -> list[Mark]:
    own, theirs = plain_words(text), plain_words(other)
    blocks = LCSseq.editops(own, theirs).as_matching_blocks()
    aligned = {block.a + offset for block in blocks for offset in range(block.size)}
    unmarked, marks = Counter(straight(word).lower() for word in changed), list[Mark]([None] * len(own))
    # Of a repeated word, the change goes to the one that is out of line with the other text.
    for at in sorted(range(len(own)), key=aligned.__contains__):
        if unmarked[own[at]]:
            unmarked[own[at]] -= 1
            marks[at] = change
        elif any(map(str.isalnum, own[at])):
            marks[at] = "kept" if own[at] in theirs else "recast"
    return marks
