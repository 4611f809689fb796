"""Examples as standardised arrays of one shape."""

from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from polarized_vae.support.devices import on


@dataclass(frozen=True)
class Stack:
    values: np.ndarray  # [stored, *shape], shared by every selection
    rows: np.ndarray  # [examples] places in `values`
    lengths: np.ndarray  # [examples] 1, or 0 for a blank

    def __len__(self) -> int:
        return len(self.rows)

    def select(self, indices: np.ndarray) -> "Stack":
        return replace(self, rows=self.rows[indices], lengths=self.lengths[indices])

    def tensor(self, device: torch.device) -> Tensor:
        """[examples, *shape]"""
        return on(device, self.values[self.rows]).float()
