"""The subspaces' encoders. Both read the backbone's token embeddings, and neither runs its layers."""

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence

from polarized_vae.config import EncoderConfig
from polarized_vae.support.errors import InputError
from polarized_vae.text.pretrained.sentence_vectors import sentence_vectors, vector_size
from polarized_vae.text.pretrained.sentences import Sentences, padded


class TokenFeatures(nn.Module):
    """A learned, narrow view of each frozen token embedding."""

    table: Tensor

    def __init__(self, table: Tensor, size: int) -> None:
        super().__init__()
        self.register_buffer("table", table.detach(), persistent=False)
        self.project = nn.Linear(table.shape[1], size)

    def forward(self, sentences: Sentences) -> tuple[Tensor, Tensor]:
        """[sentences, tokens, size], and which tokens are real."""
        ids, real = padded(list(sentences.ids), self.table.device)
        return self.project(nn.functional.layer_norm(self.table[ids], self.table.shape[1:])), real


class SequenceEncoder(nn.Module):
    """A bidirectional GRU. Its narrow input keeps a word's class and loses most of its meaning."""

    def __init__(self, config: EncoderConfig, table: Tensor) -> None:
        super().__init__()
        self.tokens = TokenFeatures(table, config.embedding_size)
        self.gru = nn.GRU(config.embedding_size, config.hidden_size, batch_first=True, bidirectional=True)
        self.output_size = 4 * config.hidden_size

    def forward(self, sentences: Sentences) -> Tensor:
        features, real = self.tokens(sentences)
        lengths = real.sum(1).clamp(min=1).cpu()
        packed, last = self.gru(pack_padded_sequence(features, lengths, True, enforce_sorted=False))
        states, _ = nn.utils.rnn.pad_packed_sequence(packed, batch_first=True, padding_value=-1.0)
        return torch.cat([*last, states.amax(1)], 1)


class SentenceEncoder(nn.Module):
    """A frozen sentence vector, and beside it learned features for what that misses, such as negation."""

    def __init__(self, config: EncoderConfig, table: Tensor, name: str) -> None:
        super().__init__()
        self._name, self._frozen, self.output_size = name, vector_size(name), config.embedding_size
        if self.output_size <= self._frozen:
            raise InputError(
                f"A subspace with a 'sentence' encoder holds the {self._frozen} numbers of {name}, and "
                f"some of its own. Set its size to {self._frozen + 16}, say."
            )
        self.tokens = TokenFeatures(table, config.hidden_size)
        self.learned = nn.Linear(config.hidden_size, self.output_size - self._frozen)

    def forward(self, sentences: Sentences) -> Tensor:
        features, real = self.tokens(sentences)
        vectors = sentences.vectors
        if vectors is None:
            vectors = sentence_vectors(self._name, list(sentences.texts))
        frozen = torch.from_numpy(vectors).to(features) * self._frozen**0.5  # the prior's scale
        return torch.cat([frozen, self.learned((features.relu() * real[..., None]).amax(1))], 1)
