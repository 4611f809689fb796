"""A rewrite as edits of its source, and new rewrites made from the safest edits of several."""

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

import regex
from rapidfuzz.distance import Levenshtein

LEAST_CHANGE = 0.2  # of the words: less is no paraphrase

_PIECE = regex.compile(r"\s*(?:\w+(?:[-'’.,:/]\w+)*|\S)")  # with the space before it
_OUTER_MARKS = regex.compile(r"^\W+|\W+$")
_KEPT_SETS = 64


class Hunk(NamedTuple):
    """Characters of the source, and those of the rewrite that take their place."""

    start: int
    stop: int
    new_start: int
    new_stop: int


class Edit(NamedTuple):
    """Replacements that only make sense together, such as the two ends of a move."""

    replacements: tuple[tuple[int, int, str], ...]
    cost: float


def words(text: str) -> list[str]:
    """In lower case, without the marks round them."""
    return [word for word in map(_bare, text.split()) if word]


@lru_cache(maxsize=4096)  # recombining edits reads the same few words again and again
def _bare(word: str) -> str:
    return _OUTER_MARKS.sub("", word.lower().replace("’", "'"))


def share_changed(source: str, text: str) -> float:
    """The word edit distance, over the longer sentence's length."""
    return Levenshtein.normalized_distance(words(source), words(text))


def hunks(source: str, text: str) -> list[Hunk]:
    old, new = (list(_PIECE.finditer(each)) for each in (source, text))
    old_ends, new_ends = ([0, *(piece.end() for piece in each)] for each in (old, new))
    matcher = SequenceMatcher(None, *([piece[0].strip() for piece in each] for each in (old, new)), False)  # type: ignore[call-overload]
    return [
        Hunk(old_ends[first], old_ends[last], new_ends[new_first], new_ends[new_last])
        for kind, first, last, new_first, new_last in matcher.get_opcodes()
        if kind != "equal"
    ]


def applied(source: str, replacements: Iterable[tuple[int, int, str]]) -> str:
    for start, stop, new in sorted(replacements, reverse=True):
        rest = source[stop:]
        source = source[:start] + new + " " * (not stop and rest[:1].isalnum()) + rest
    return source.strip()


def cheapest_rewrites(
    source: str, edits: Sequence[Edit], count: int, supersets: bool = False
) -> list[tuple[str, tuple[Edit, ...]]]:
    """The cheapest sets of edits that change enough of the source, and that do not touch each other.

    With `supersets`, a set that is enough already may take more edits: never the best, but another rewrite.
    """
    growing: list[tuple[float, tuple[Edit, ...]]] = [(0.0, ())]
    enough: dict[str, tuple[float, tuple[Edit, ...]]] = {}
    for edit in sorted(edits, key=lambda edit: edit.cost):
        for cost, chosen in list(growing):
            if any(_touch(edit, other) for other in chosen):
                continue
            grown = (cost + edit.cost, (*chosen, edit))
            text = applied(source, [each for own in grown[1] for each in own.replacements])
            is_enough = share_changed(source, text) >= LEAST_CHANGE
            if supersets or not is_enough:
                growing.append(grown)
            if is_enough and (text not in enough or grown[0] < enough[text][0]):
                enough[text] = grown
        growing = sorted(growing, key=lambda own: own[0])[:_KEPT_SETS]
    return [(text, chosen) for text, (_, chosen) in sorted(enough.items(), key=lambda own: own[1][0])[:count]]


def _touch(one: Edit, other: Edit) -> bool:
    return any(a[0] <= b[1] and b[0] <= a[1] for a in one.replacements for b in other.replacements)
