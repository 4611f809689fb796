"""Encoders: sentences of one word or more in, features [sentences, output_size] out."""

from dataclasses import replace

import numpy as np
from torch import Tensor, nn

from polarized_vae.config import EncoderConfig
from polarized_vae.support.devices import on
from polarized_vae.syntax.token_features import SHAPE_FACTORS
from polarized_vae.text.layers.basic import FactoredEmbedding, remembering_lstm, word_embedding
from polarized_vae.text.layers.recurrence import final_states
from polarized_vae.text.sequences import Layout, Packed, Sequences
from polarized_vae.text.subwords import SubwordEncoder


class LSTMEncoder(nn.Module):
    """The paper's: a bidirectional LSTM."""

    def __init__(self, config: EncoderConfig, vocabulary_size: int) -> None:
        super().__init__()
        self.embedding: nn.Module = word_embedding(vocabulary_size, config.embedding_size)
        self.lstm = remembering_lstm(config.embedding_size, config.hidden_size, bidirectional=True)
        self.output_size = 2 * config.hidden_size

    def forward(self, sentences: Sequences) -> Tensor:
        device, layout = next(self.parameters()).device, Layout(sentences.lengths)
        batch = Packed.of(sentences.ids[sentences.starts[layout.sentence] + layout.step], layout, device)
        mirrored, ends = on(device, layout.mirrored()), on(device, layout.ends())
        return final_states(self.lstm, self.embedding, batch, mirrored, ends)


class StructureEncoder(LSTMEncoder):
    """Blind to content: it reads each word's tag, role and place in the tree, and never the word."""

    def __init__(self, config: EncoderConfig, vocabulary_size: int) -> None:
        super().__init__(config, 1)
        self.embedding = FactoredEmbedding(SHAPE_FACTORS, config.embedding_size)

    def forward(self, sentences: Sequences) -> Tensor:
        return super().forward(replace(sentences, ids=sentences.token_features["shape"]))


class BagEncoder(nn.Module):
    """Blind to order: the mean of the words' vectors."""

    def __init__(self, config: EncoderConfig, vocabulary_size: int) -> None:
        super().__init__()
        self.embedding = word_embedding(vocabulary_size, config.embedding_size)
        self.output_size = config.embedding_size
        self.norm = nn.LayerNorm(config.embedding_size)

    def forward(self, sentences: Sequences) -> Tensor:
        weight, (places, real) = self.embedding.weight, sentences.places()
        words = on(weight.device, sentences.ids[places[real]])
        offsets = on(weight.device, np.cumsum(sentences.lengths) - sentences.lengths)
        return self.norm(nn.functional.embedding_bag(words, weight, offsets, mode="mean"))


Encoder = LSTMEncoder | BagEncoder | SubwordEncoder
ENCODERS: dict[str, type[Encoder]] = {
    "lstm": LSTMEncoder,
    "bag": BagEncoder,
    "subwords": SubwordEncoder,
    "structure": StructureEncoder,
}
