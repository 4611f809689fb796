"""The paper's decoder: an LSTM whose first state, and every input, come from the latent code."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from polarized_vae.config import DecoderConfig
from polarized_vae.support.devices import on
from polarized_vae.text.layers.basic import remembering_lstm, word_embedding
from polarized_vae.text.layers.recurrence import all_states
from polarized_vae.text.layers.word_loss import WordSampler, start_from_frequencies, word_loss
from polarized_vae.text.sequences import BOUNDARY, UNKNOWN, Layout, Packed, Sequences


class DecoderState(NamedTuple):
    code: Tensor  # [rows, latent]
    hidden: Tensor  # [rows, hidden]
    cell: Tensor  # [rows, hidden]


class LSTMDecoder(nn.Module):
    def __init__(self, config: DecoderConfig, latent_size: int, vocabulary_size: int) -> None:
        super().__init__()
        self.embedding = word_embedding(vocabulary_size, config.embedding_size)
        self.first_state = nn.Linear(latent_size, config.hidden_size)
        self.lstm = remembering_lstm(
            config.embedding_size + latent_size, config.hidden_size, bidirectional=False
        )
        self.dropout = nn.Dropout(config.dropout)
        self.output = nn.Linear(config.hidden_size, vocabulary_size)
        self.word_dropout = config.word_dropout
        self.sampler: WordSampler | None = None

    def adapt_to(self, sentences: Sequences, softmax_words: int | None) -> None:
        """Before training: start from the words' frequencies, and sample the softmax by them."""
        counts = np.bincount(sentences.ids, minlength=self.output.out_features)
        counts[BOUNDARY] = len(sentences)
        self.sampler = start_from_frequencies(self.output, counts, softmax_words)

    def forward(self, codes: Tensor, sentences: Sequences, rng: np.random.Generator) -> Tensor:
        """Negative log-likelihood in nats, summed over words and averaged over sentences."""
        device, layout = codes.device, Layout(sentences.lengths + 1)
        places = sentences.starts[layout.sentence] + layout.step
        ended = layout.step == sentences.lengths[layout.sentence]
        targets = np.where(ended, BOUNDARY, sentences.ids.take(places, mode="clip"))
        inputs = sentences.ids[places - 1]
        if self.training:
            inputs[rng.random(len(inputs)) < self.word_dropout] = UNKNOWN
        inputs[layout.step == 0] = BOUNDARY

        codes = codes.index_select(0, on(device, layout.order))
        batch, rows = Packed.of(inputs, layout, device), on(device, layout.row)
        states = all_states(self.lstm, self.embedding, batch, codes, rows, self.start(codes).hidden)
        sampler = self.sampler if self.training else None
        return word_loss(self.dropout(states), self.output, targets, sampler, rng) / len(sentences)

    def start(self, codes: Tensor) -> DecoderState:
        hidden = self.first_state(codes).tanh()
        return DecoderState(codes, hidden, torch.zeros_like(hidden))

    def step(self, words: Tensor, state: DecoderState) -> tuple[Tensor, DecoderState]:
        """The next word's logits [rows, vocabulary], and the state after `words` [rows]."""
        inputs = torch.cat([self.embedding(words), state.code], dim=1)
        hidden, cell = torch.lstm_cell(inputs, [state.hidden, state.cell], *self.lstm.parameters())
        return self.output(hidden), DecoderState(state.code, hidden, cell)
