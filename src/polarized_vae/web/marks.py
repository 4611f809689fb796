"""A candidate and its source, cut into pieces that say what became of each word."""

from collections import Counter
from typing import Literal

from pydantic import BaseModel
from rapidfuzz.distance import LCSseq

from polarized_vae.syntax.words import split_words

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


def mark_changes(source: str, output: str) -> Marks:
    """For an output that is no candidate: every word that only one of the two has is dropped or added."""
    before, after = (
        Counter(word.casefold() for word in split_words(text) if any(map(str.isalnum, word)))
        for text in (source, output)
    )
    return mark(source, output, list((before - after).elements()), list((after - before).elements()))


def _pieces(text: str, other: str, changed: list[str], change: Mark) -> list[Piece]:
    pieces: list[Piece] = []
    done = 0
    for word, mark in zip(split_words(text), _marks(text, other, changed, change), strict=True):
        start = text.index(word, done)
        pieces += [(text[done:start], None), (word, mark)]
        done = start + len(word)
    return [piece for piece in [*pieces, (text[done:], None)] if piece[0]]


def _marks(text: str, other: str, changed: list[str], change: Mark) -> list[Mark]:
    own, theirs = ([word.casefold() for word in split_words(each)] for each in (text, other))
    blocks = LCSseq.editops(own, theirs).as_matching_blocks()
    aligned = {block.a + offset for block in blocks for offset in range(block.size)}
    unmarked, marks = Counter(map(str.casefold, changed)), list[Mark]([None] * len(own))
    # Of a repeated word, the change goes to the one that is out of line with the other text.
    for at in sorted(range(len(own)), key=aligned.__contains__):
        if unmarked[own[at]]:
            unmarked[own[at]] -= 1
            marks[at] = change
        elif any(map(str.isalnum, own[at])):
            marks[at] = "kept" if own[at] in theirs else "recast"
    return marks
