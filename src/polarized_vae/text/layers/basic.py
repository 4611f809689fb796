"""Embeddings and LSTMs, initialised so that the first steps of training already learn."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

EMBEDDING_SCALE = 0.3


def word_embedding(words: int, size: int) -> nn.Embedding:
    embedding = nn.Embedding(words, size)
    nn.init.normal_(embedding.weight, std=EMBEDDING_SCALE)
    return embedding


def hashed_vectors(keys: Tensor, size: int) -> Tensor:
    """[..., size] a fixed pseudo-random vector for each 32-bit key. Stored models depend on this hash."""
    state = keys[..., None] + 0x9E3779B9 * torch.arange(1, size + 1, device=keys.device)
    for _ in range(2):
        state = state & 0xFFFFFFFF
        state = (state ^ state >> 16) * 0x45D9F3B
    return EMBEDDING_SCALE * (1 - 2 * (state >> 24 & 1))


class FactoredEmbedding(nn.Module):
    """For ids made of several digits, with the bases `factors`: the sum of a vector for each digit."""

    def __init__(self, factors: Sequence[int], size: int) -> None:
        super().__init__()
        self.factors = factors
        self.table = word_embedding(sum(factors), size)

    def forward(self, ids: Tensor) -> Tensor:
        rows, start = [], self.table.num_embeddings
        for base in reversed(self.factors):
            start -= base
            rows.append(start + ids % base)
            ids = ids // base
        return self.table(torch.stack(rows)).sum(0)


def remembering_lstm(input_size: int, hidden_size: int, *, bidirectional: bool) -> nn.LSTM:
    """An LSTM whose forget gates start open, so that a sentence's first words reach its last state."""
    lstm = nn.LSTM(input_size, hidden_size, bidirectional=bidirectional)
    with torch.no_grad():
        for name, parameter in lstm.named_parameters():
            if name.startswith("weight_ih"):
                parameter.normal_(std=input_size**-0.5)
            elif name.startswith("bias_ih"):
                parameter[hidden_size : 2 * hidden_size] += 1
    return lstm
