"""A BiLSTM that scores spans as brackets, labels the brackets and tags the words."""

from typing import Annotated

import torch
from pydantic import BaseModel, ConfigDict, Field
from torch import Tensor, nn

from polarized_vae.syntax.chart import span_bounds
from polarized_vae.syntax.features import ABSENT

_DROPOUT = 0.25

_Width = Annotated[int, Field(ge=1, le=1024)]


class Sizes(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    embedding: _Width = 96
    hidden: _Width = 128
    layers: Annotated[int, Field(ge=1, le=8)] = 2
    span: _Width = 128


class SpanNetwork(nn.Module):
    """Reads batches of sentences of one length, so nothing is padded or masked."""

    def __init__(self, sizes: Sizes, features: int, tags: int, chains: int) -> None:
        super().__init__()
        state = 2 * sizes.hidden
        self.embedding = nn.Embedding(features + 1, sizes.embedding, padding_idx=ABSENT)
        self.embedding.weight.data *= 0.05  # small, so that a rare word soon outweighs its random start
        self.norm = nn.LayerNorm(sizes.embedding)
        self.lstms = nn.ModuleList(
            nn.LSTM(state if layer else sizes.embedding, sizes.hidden, batch_first=True, bidirectional=True)
            for layer in range(sizes.layers)
        )
        self.dropout = nn.Dropout(_DROPOUT)
        self.tag = nn.Linear(state + sizes.embedding, tags)
        self.boundary = nn.Linear(2 * state, 2 * sizes.span)
        self.bracket = nn.Linear(sizes.span, 1)
        self.chain = nn.Linear(sizes.span, chains)

    def forward(self, feature_ids: Tensor) -> tuple[Tensor, Tensor]:
        """Tag logits [batch, words, tags], and the [batch, spans, span] input of `bracket` and `chain`."""
        states = embedded = self.dropout(self.norm(self.embedding(feature_ids).sum(dim=2)))
        for lstm in self.lstms:
            states = self.dropout(lstm(states)[0])  # [batch, words, state]
        padded = nn.functional.pad(states, (0, 0, 1, 1))
        either_side = torch.cat([padded[:, :-1], padded[:, 1:]], dim=-1)  # [batch, words + 1, 2 * state]
        as_start, as_end = self.boundary(either_side).chunk(2, dim=-1)
        starts, ends = map(torch.from_numpy, span_bounds(feature_ids.shape[1]))
        spans = as_start.contiguous().index_select(1, starts).add_(as_end.contiguous().index_select(1, ends))
        return self.tag(torch.cat([states, embedded], dim=-1)), spans.relu_()
