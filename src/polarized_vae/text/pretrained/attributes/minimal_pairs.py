"""Pairs of sentences that differ in one contrast, such as opinion or tense. They ship with the package.

A user's rows show which value a sentence has, and never how to change it. Where their classifier tells the
two sides of a contrast apart, its pairs show that.
"""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import regex
from tokenizers import Tokenizer

from polarized_vae.text.pretrained.attributes.markers import Markers
from polarized_vae.text.pretrained.sentences import token_ids

FOLDER = Path(__file__).with_name("contrasts")
SAME_MEANING = ("formality", "tense")  # an edit of these must not contradict its source
NEUTRAL = 2  # beside the sides 0 and 1

_PLACE = regex.compile(r"\[([^][|]*)\|([^][|]*)\]")
_TRIED, _LEAST_PARTED = 96, 0.5  # pairs of a contrast, and the share that must fall on both sides of a border


class Pair(NamedTuple):
    side: int  # of the original: 0 for "+", and 1 for "-". A neutral sentence has no places, and either side
    line: str  # with each place that differs as [original|opposite]

    @property
    def places(self) -> int:
        return self.line.count("|")

    def text(self, opposite: bool | np.ndarray) -> str:
        """With the opposite in all places, in none, or in those that the array says."""
        chosen = iter(np.broadcast_to(opposite, self.places))
        return _PLACE.sub(lambda place: place[1 + int(next(chosen))], self.line)

    def tags(self, opposite: np.ndarray) -> np.ndarray:
        """For each character of `text`: its place's side, or NEUTRAL. An empty place tags what follows."""
        found, parts, end = np.full(len(self.line) + 1, NEUTRAL), _PLACE.split(self.line), 0
        for at, other in enumerate(opposite.tolist()):
            start = end + len(parts[3 * at])
            end = start + len(parts[3 * at + 1 + other])
            found[start : end if end > start else start + 2] = self.side ^ other
        return found[: end + len(parts[-1])]


class Match(NamedTuple):
    contrast: str
    classes: tuple[int, int]  # of the sides
    parted: float


def contrast_names() -> list[str]:
    return sorted(file.stem for file in FOLDER.glob("*.txt"))


@cache
def pairs_of(contrast: str) -> list[Pair]:
    """They are stored in random order."""
    lines = (FOLDER / f"{contrast}.txt").read_text(encoding="utf-8").splitlines()
    return [Pair({"+": 0, "-": 1, "=": at % 2}[line[0]], line[2:]) for at, line in enumerate(lines)]


def written_tokens(contrast: str, tokenizer: Tokenizer) -> set[int]:
    """Those in the places that differ."""
    places = (place for pair in pairs_of(contrast) for place in _PLACE.findall(pair.line))
    words = {word for place in places for own in place for word in own.split()}
    return {token for ids in token_ids(tokenizer, words) for token in ids}


def best_match(markers: Markers, tokenizer: Tokenizer) -> Match | None:
    """The contrast whose pairs most often lie on both sides of the border between two classes."""
    best = max(_matches(markers, tokenizer), key=lambda own: own.parted)
    return best if best.parted >= _LEAST_PARTED else None


def _matches(markers: Markers, tokenizer: Tokenizer) -> Iterator[Match]:
    for contrast in contrast_names():
        parted = np.zeros((markers.classes, markers.classes))
        for pair in (tried := [own for own in pairs_of(contrast) if own.places][:_TRIED]):
            sides = token_ids(tokenizer, [pair.text(pair.side != side) for side in (0, 1)])
            first, second = map(markers.scores, sides)
            # Among many classes, some two have a border there by chance, and neither is predicted.
            predicted = np.logical_or.outer(first == first.max(), second == second.max())
            parted += np.greater.outer(first, first) & np.less.outer(second, second) & predicted
        one, other = np.unravel_index(parted.argmax(), parted.shape)
        yield Match(contrast, (int(one), int(other)), float(parted.max()) / len(tried))
