"""What the backbone's decoder is told about the sentences to write."""

from typing import NamedTuple, Protocol

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional


class Memory(NamedTuple):
    """The encoder's view of the distinct sources."""

    states: Tensor  # [sources, tokens, width]
    real: Tensor  # [sources, tokens]; a sentence whose source has none is decoded from its codes alone
    rows: Tensor  # [sentences] the source of each


class Prompt(NamedTuple):
    memory: Memory
    slots: Tensor  # [sentences, slots, width], from the codes; they stand before the source's states
    open_slots: Tensor  # [sentences, slots] which of them the decoder sees
    shift: Tensor  # [sentences, 1, width], added to every input embedding

    def joined(self) -> tuple[Tensor, Tensor]:
        """Each sentence's slots and states, and which of them are real."""
        states, real, rows = self.memory
        flat = functional.embedding(rows, states.flatten(1))  # sums gradients in a fixed order
        own = flat.view(len(rows), *states.shape[1:])
        return torch.cat([self.slots, own], 1), torch.cat([self.open_slots, real[rows]], 1)


class Steps(Protocol):
    """A decoder at work on a prompt. It holds the tokens so far."""

    def logits(self, ids: np.ndarray) -> np.ndarray:
        """After one more token for each row: those of the writable tokens, and then of the extra ones."""

    def keep(self, rows: np.ndarray) -> None:
        """Goes on with these rows only. One may come several times."""
