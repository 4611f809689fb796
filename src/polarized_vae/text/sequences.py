"""Sentences as word ids, and batches of them that hold no padding."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import chain

import numpy as np
import torch
from torch import Tensor

from polarized_vae.support.devices import on

UNKNOWN, BOUNDARY = 0, 1  # BOUNDARY both starts and ends a sentence


@dataclass(frozen=True)
class Sequences:
    ids: np.ndarray  # [words] every sentence, end to end
    starts: np.ndarray  # [sentences]
    lengths: np.ndarray  # [sentences]
    token_features: dict[str, np.ndarray] = field(
        default_factory=dict
    )  # each [words], as the vocabulary says

    @classmethod
    def from_lists(cls, lists: Iterable[list[int]]) -> "Sequences":
        lists = list(lists)
        lengths = np.array([len(ids) for ids in lists], dtype=np.int64)
        return cls(np.fromiter(chain.from_iterable(lists), np.int64), lengths.cumsum() - lengths, lengths)

    def __len__(self) -> int:
        return len(self.lengths)

    def select(self, indices: np.ndarray) -> "Sequences":
        return replace(self, starts=self.starts[indices], lengths=self.lengths[indices])

    def places(self) -> tuple[np.ndarray, np.ndarray]:
        """Where in `ids` each word lies [sentences, longest or 1], and which of those places are real."""
        steps = np.arange(self.lengths.max(initial=1))
        real = steps < self.lengths[:, None]
        return (self.starts[:, None] + steps) * real, real


class Layout:
    """Time-major order, longest sentence first, as in torch's PackedSequence."""

    def __init__(self, lengths: np.ndarray) -> None:
        self.order = np.argsort(-lengths, kind="stable")  # [rows] the sentence in each row
        self.lengths = lengths[self.order]
        running = np.arange(self.lengths[0])[:, None] < self.lengths  # [steps, rows]
        self.sizes = running.sum(1)  # [steps]
        self.step, self.row = running.nonzero()  # [tokens]
        self.sentence = self.order[self.row]  # [tokens]
        self._step_starts = self.sizes.cumsum() - self.sizes

    def mirrored(self) -> np.ndarray:
        """For each token, where the token as far from its sentence's other end lies."""
        return self._step_starts[self.lengths[self.row] - 1 - self.step] + self.row

    def ends(self) -> np.ndarray:
        """For each sentence, in its original order, where its last token lies."""
        return (self._step_starts[self.lengths - 1] + np.arange(len(self.order)))[np.argsort(self.order)]


@dataclass(frozen=True)
class Packed:
    """What an LSTM reads. Words are listed once each, so that each is embedded and projected once."""

    words: Tensor  # [distinct] word ids
    tokens: Tensor  # [tokens] positions in `words`
    sizes: list[int]  # [steps] sentences still running

    @classmethod
    def of(cls, ids: np.ndarray, layout: Layout, device: torch.device) -> "Packed":
        words, tokens = np.unique(ids, return_inverse=True)
        return cls(on(device, words), on(device, tokens), layout.sizes.tolist())
