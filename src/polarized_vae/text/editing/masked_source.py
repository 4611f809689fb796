"""The words of a source that the editor may copy, in order, with gaps where words are masked."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from polarized_vae.config import MemoryConfig
from polarized_vae.text.layers.pointer import WRITTEN
from polarized_vae.text.sequences import BOUNDARY, UNKNOWN, Sequences

_THRESHOLDS = (0.7, 3.0)  # nats: training hides the words above one drawn between these
_UNMARKED_GAPS, _EMPTY_GAPS = 0.1, 0.03  # so that the decoder may write without a gap, and leave one empty
_UNKNOWN_WORDS = 0.03
_LONGEST_ADDITION = 12
_AT_THE_END = 0.6  # of spans dropped or added: a sentence most easily grows and shrinks before its stop


@dataclass(frozen=True)
class MaskedSource:
    """Arrays are [rows, slots]. After its words, each row has a slot that stands for the end."""

    places: np.ndarray  # of each slot's word in the source `Sequences`
    ids: np.ndarray
    gaps: np.ndarray  # whether words were taken out just before the slot
    lengths: np.ndarray  # [rows] without the end

    @classmethod
    def of(cls, sources: Sequences, hidden: np.ndarray | bool = False) -> Self:
        """`hidden` [sources, words] become gaps."""
        places, real = sources.places()
        return cls._packed(sources.ids[places], places, real & ~np.asarray(hidden), real & hidden)

    @classmethod
    def damaged(
        cls,
        sources: Sequences,
        evidence: np.ndarray,
        config: MemoryConfig,
        reshaped: bool,
        rng: np.random.Generator,
    ) -> Self:
        """For training: attribute markers and a few other words become gaps, and some rows are left empty.

        If `reshaped`, spans are also dropped or added with no gap to mark them, so only a code can tell.
        """
        (places, real), rows = sources.places(), len(sources)
        hidden = evidence > rng.uniform(*_THRESHOLDS, (rows, 1))
        hidden = real & (hidden | (rng.random(real.shape) < config.hide_words))
        shown, marked = real & ~hidden, hidden & (rng.random((rows, 1)) >= _UNMARKED_GAPS)
        if reshaped:
            chances = rng.random(rows)
            kept = ~(
                _spans(lengths_without_stop(sources), real.shape[1], rng)
                & (chances < config.drop_words)[:, None]
            )
            places, shown, marked = _with_additions(
                sources, places, shown & kept, marked & kept, chances > 1 - config.add_words, rng
            )
        ids = np.where(rng.random(places.shape) < _UNKNOWN_WORDS, UNKNOWN, sources.ids[places])
        remembered = rng.random((rows, 1)) >= config.dropout
        masked = cls._packed(ids, places, shown & remembered, marked & remembered)
        masked.gaps[...] |= remembered & (rng.random(masked.gaps.shape) < _EMPTY_GAPS)
        return masked

    @classmethod
    def _packed(cls, ids: np.ndarray, places: np.ndarray, shown: np.ndarray, marked: np.ndarray) -> Self:
        lengths, before = shown.sum(1), shown.cumsum(1) - shown
        shape = (len(shown), lengths.max(initial=0) + 1)
        masked = cls(np.zeros(shape, np.int64), np.full(shape, BOUNDARY), np.zeros(shape, bool), lengths)
        slots = shown.nonzero()[0], before[shown]
        masked.places[slots], masked.ids[slots] = places[shown], ids[shown]
        masked.gaps[marked.nonzero()[0], before[marked]] = True
        return masked

    def align(self, sources: Sequences, targets: Sequences) -> np.ndarray:
        """For each word of each target [rows, words], the slot that it is a copy of, or WRITTEN."""
        (places, real), (rows, slots) = targets.places(), map(np.arange, self.places.shape)
        itself = (sources.starts == targets.starts)[:, None]
        ours = np.where(itself, self.places, sources.token_features["key"][self.places])
        theirs = np.where(itself, places, targets.token_features["key"][places])
        free, cursor = slots < self.lengths[:, None], np.zeros(len(rows), np.int64)
        copies = np.full(places.shape, WRITTEN)
        for step in range(places.shape[1]):
            fitting = free & (ours == theirs[:, step, None]) & real[:, step, None]
            nearest = np.where(fitting, (slots - cursor[:, None]) % len(slots), len(slots)).argmin(1)
            found = fitting[rows, nearest]
            copies[found, step], cursor[found] = nearest[found], nearest[found] + 1
            free[found, nearest[found]] = False
        return copies


def lengths_without_stop(sentences: Sequences) -> np.ndarray:
    """Each sentence's length without its closing stop, if it has one."""
    last = np.maximum(sentences.starts + sentences.lengths - 1, 0)
    return sentences.lengths - (sentences.token_features["mark"][last] & (sentences.lengths > 0))


def _spans(lengths: np.ndarray, width: int, rng: np.random.Generator) -> np.ndarray:
    """[rows, width] a span within each sentence's first `lengths` words, never all of them."""
    sizes = 1 + (rng.random(len(lengths)) * np.maximum(0.7 * lengths - 0.3, 0)).astype(np.int64)
    sizes = np.minimum(sizes, np.maximum(lengths - 1, 0))
    starts = _starts(lengths - sizes, rng)[:, None]
    return (starts <= np.arange(width)) & (np.arange(width) < starts + sizes[:, None])


def _starts(latest: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return np.where(rng.random(len(latest)) < _AT_THE_END, latest, rng.integers(latest + 1))


def _with_additions(
    sources: Sequences,
    places: np.ndarray,
    shown: np.ndarray,
    marked: np.ndarray,
    chosen: np.ndarray,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The `chosen` rows get a span of another sentence, for the decoder to leave out."""
    (rows, width), donors = places.shape, rng.permutation(len(places))
    span = (
        _spans(lengths_without_stop(sources), width, rng)[donors]
        & (chosen & (donors != np.arange(rows)))[:, None]
    )
    span &= span.cumsum(1) <= _LONGEST_ADDITION
    at = np.broadcast_to(_starts(lengths_without_stop(sources), rng)[:, None] - 0.5, span.shape)
    order = np.hstack([np.broadcast_to(np.arange(width), span.shape), at]).argsort(1, kind="stable")

    def merged(own: np.ndarray, added: np.ndarray) -> np.ndarray:
        return np.take_along_axis(np.hstack([own, added]), order, 1)

    return merged(places, places[donors]), merged(shown, span), merged(marked, np.zeros_like(span))
