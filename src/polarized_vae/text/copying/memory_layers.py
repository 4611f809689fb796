"""A `Memory` as vectors."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding

from polarized_vae.support.devices import on
from polarized_vae.text.copying.memory import FEATURE_FACTORS, Memory
from polarized_vae.text.copying.memory_kernels import NONE
from polarized_vae.text.layers.basic import FactoredEmbedding
from polarized_vae.text.layers.products import Linear
from polarized_vae.text.sequences import UNKNOWN


class Entries(nn.Module):
    """A vector for each slot, from its word and features, its head, and the words that depend on it."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.features = FactoredEmbedding(FEATURE_FACTORS, size)
        nn.init.normal_(self.features.table.weight, std=0.15)
        self.context = nn.Sequential(Linear(3 * size, size), nn.GELU(), nn.Linear(size, size))

    def forward(self, memory: Memory, word_vectors: Callable[[Tensor], Tensor]) -> Tensor:
        """[rows, slots, size], with zeros where no word is present."""
        device, (rows, slots) = self.features.table.weight.device, memory.present.nonzero()
        forms, heads = memory.forms[rows, slots], memory.heads[rows, slots]
        # A verb goes by its first known form, whichever the source used.
        ids = forms[np.arange(len(forms)), np.minimum(forms, UNKNOWN + 1).argmax(1)]
        own = word_vectors(on(device, ids)) + self.features(on(device, memory.features[rows, slots]))

        numbers = np.full(memory.present.shape, len(ids))  # the last number stands for an absent word
        numbers[rows, slots] = np.arange(len(ids))
        governors = on(device, np.where(heads == NONE, len(ids), numbers[rows, heads]))
        padded = nn.functional.pad(own, (0, 0, 0, 1))
        dependents = torch.zeros_like(padded).index_add(0, governors, own)[:-1] / 2
        entries = own + self.context(torch.cat([own, embedding(governors, padded), dependents], 1))
        spread = entries.new_zeros(memory.present.size, entries.shape[1])
        return spread.index_copy(0, on(device, np.flatnonzero(memory.present)), entries).unflatten(
            0, memory.present.shape
        )
