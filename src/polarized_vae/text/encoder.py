"""Encoders: sentences of one word or more in, features [sentences, output_size] out."""

from typing import Any

import numpy as np
from torch import Tensor, nn

from polarized_vae.config import EncoderConfig
from polarized_vae.support.devices import on
from polarized_vae.syntax.token_features import SHAPE_FACTORS
from polarized_vae.text.layers.basic import (
    EMBEDDING_SCALE,
    FactoredEmbedding,
    hashed_vectors,
    remembering_lstm,
)
from polarized_vae.text.layers.recurrence import final_states
from polarized_vae.text.sequences import UNKNOWN, Layout, Packed, Sequences
from polarized_vae.text.subwords import SubwordEncoder


class WordEmbedding(nn.Embedding):
    """With `hash_unknown`, an unknown word gets the vector that all of them share, plus one of its own."""

    def __init__(self, words: int, size: int, hash_unknown: bool) -> None:
        super().__init__(words, size)
        nn.init.normal_(self.weight, std=EMBEDDING_SCALE)
        self.hash_unknown = hash_unknown

    def ids(self, sentences: Sequences, places: np.ndarray) -> np.ndarray:
        """A hashed word's id is its key, past the vocabulary's end."""
        ids = sentences.ids[places]
        if not self.hash_unknown or "key" not in sentences.token_features:
            return ids
        return np.where(ids == UNKNOWN, self.num_embeddings + sentences.token_features["key"][places], ids)

    def forward(self, ids: Tensor) -> Tensor:
        if not self.hash_unknown:
            return super().forward(ids)
        hashed = ids >= self.num_embeddings
        own = hashed_vectors(ids - self.num_embeddings, self.embedding_dim)
        return super().forward(ids.masked_fill(hashed, UNKNOWN)) + own * hashed[..., None]


class LSTMEncoder(nn.Module):
    """The paper's: a bidirectional LSTM."""

    def __init__(self, config: EncoderConfig, vocabulary_size: int, hash_unknown: bool = False) -> None:
        super().__init__()
        self.embedding: Any = WordEmbedding(vocabulary_size, config.embedding_size, hash_unknown)
        self.lstm = remembering_lstm(config.embedding_size, config.hidden_size, bidirectional=True)
        self.output_size = 2 * config.hidden_size

    def forward(self, sentences: Sequences) -> Tensor:
        device, layout = next(self.parameters()).device, Layout(sentences.lengths)
        batch = Packed.of(
            self._ids(sentences, sentences.starts[layout.sentence] + layout.step), layout, device
        )
        mirrored, ends = on(device, layout.mirrored()), on(device, layout.ends())
        return final_states(self.lstm, self.embedding, batch, mirrored, ends)

    def _ids(self, sentences: Sequences, places: np.ndarray) -> np.ndarray:
        return self.embedding.ids(sentences, places)


class StructureEncoder(LSTMEncoder):
    """Blind to content: it reads each word's tag, role and place in the tree, and never the word."""

    def __init__(self, config: EncoderConfig, vocabulary_size: int, hash_unknown: bool = False) -> None:
        super().__init__(config, 1)
        self.embedding = FactoredEmbedding(SHAPE_FACTORS, config.embedding_size)

    def _ids(self, sentences: Sequences, places: np.ndarray) -> np.ndarray:
        return sentences.token_features["shape"][places]


class BagEncoder(nn.Module):
    """Blind to order: the mean of the words' vectors."""

    def __init__(self, config: EncoderConfig, vocabulary_size: int, hash_unknown: bool = False) -> None:
        super().__init__()
        self.embedding = WordEmbedding(vocabulary_size, config.embedding_size, hash_unknown)
        self.output_size = config.embedding_size
        self.norm = nn.LayerNorm(config.embedding_size)

    def forward(self, sentences: Sequences) -> Tensor:
        device, (places, real) = self.embedding.weight.device, sentences.places()
        distinct, words = np.unique(self.embedding.ids(sentences, places[real]), return_inverse=True)
        vectors = self.embedding(on(device, distinct))
        offsets = on(device, np.cumsum(sentences.lengths) - sentences.lengths)
        return self.norm(nn.functional.embedding_bag(on(device, words), vectors, offsets, mode="mean"))


Encoder = LSTMEncoder | BagEncoder | SubwordEncoder
ENCODERS: dict[str, type[Encoder]] = {
    "lstm": LSTMEncoder,
    "bag": BagEncoder,
    "subwords": SubwordEncoder,
    "structure": StructureEncoder,
}
