"""What the two pointer decoders share. At each step one copies a slot of its source, or writes a word."""

from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from polarized_vae.support.devices import on
from polarized_vae.text.sequences import Layout

WRITTEN = -1  # in place of a slot, for a word that is not copied
IMPOSSIBLE = -1e4  # as a logit. Finite, so that a row with an empty memory has gradients too


class PointerSteps(NamedTuple):
    """Teacher forcing: the state of the pointer at each token of a `Layout`."""

    previous: np.ndarray  # [tokens] the slot of the word that the step reads, or WRITTEN
    wanted: np.ndarray  # [tokens] the slot that the step should choose, or WRITTEN
    last_copied: np.ndarray  # [tokens] the slot copied most recently, or WRITTEN if none has been
    unused: np.ndarray  # [tokens, slots] which have not been copied yet

    @classmethod
    def of(cls, slots: np.ndarray, layout: Layout, width: int) -> Self:
        """`slots` [sentences, 1 + words + 1] has the slot of each word, with a boundary at both ends."""
        row, step, steps = layout.sentence, layout.step, np.arange(slots.shape[1])
        latest = np.maximum.accumulate(steps * (slots != WRITTEN), axis=1)
        used_at = np.full((len(slots), width + 1), len(steps))  # WRITTEN lands in the spare last column
        np.put_along_axis(used_at, slots, steps[None], axis=1)
        unused = used_at[row, :width] > step[:, None]
        return cls(slots[row, step], slots[row, step + 1], slots[row, latest[row, step]], unused)

    @property
    def writing(self) -> np.ndarray:
        """The tokens at which the output layer has to write a word."""
        return np.flatnonzero(self.wanted == WRITTEN)

    def log_likelihoods(self, choices: Tensor) -> Tensor:
        """[tokens] of the wanted choices. `choices` comes from `pointer_choices`."""
        return choices.gather(1, on(choices.device, self.wanted % choices.shape[1])[:, None])[:, 0]


def pointer_choices(scores: Tensor, free: Tensor, writing: Tensor) -> Tensor:
    """[tokens, slots + 1] log-probabilities of copying each free slot and, last, of writing a word."""
    return torch.cat([scores.float().masked_fill(~free, IMPOSSIBLE), writing.float()], 1).log_softmax(1)


class Slots(NamedTuple):
    """Attention from a flat list of tokens, each over the slots of its own row."""

    entries: Tensor  # [rows, slots, size]
    cells: Tensor  # [tokens] row × steps + step
    steps: int

    @classmethod
    def over(cls, entries: Tensor, layout: Layout) -> Self:
        steps = len(layout.sizes)
        return cls(entries, on(entries.device, layout.sentence * steps + layout.step), steps)

    def match(self, queries: Tensor) -> Tensor:
        """[tokens, size] to [tokens, slots]"""
        return self._times(queries, self.entries.mT)

    def blend(self, weights: Tensor) -> Tensor:
        """[tokens, slots] to [tokens, size]"""
        return self._times(weights, self.entries)

    def _times(self, vectors: Tensor, matrices: Tensor) -> Tensor:
        grid = vectors.new_zeros(len(matrices) * self.steps, vectors.shape[1]).index_copy_(
            0, self.cells, vectors
        )
        return (
            torch.bmm(grid.unflatten(0, (-1, self.steps)), matrices).flatten(0, 1).index_select(0, self.cells)
        )
