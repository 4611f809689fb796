"""Losses that make one subspace's code predict something alone (Chen et al. 2019, Bao et al. 2019)."""

from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from polarized_vae.config import DecoderConfig, MultitaskConfig
from polarized_vae.support.devices import on
from polarized_vae.syntax.token_features import SHAPE_FACTORS
from polarized_vae.text.layers.basic import word_embedding
from polarized_vae.text.layers.word_loss import WordSampler, word_loss
from polarized_vae.text.plain.decoder import LSTMDecoder
from polarized_vae.text.sequences import BOUNDARY, Sequences

_SIZE, _POSITIONS, _SAMPLED_WORDS = 64, 32, 1024


class BagOfWords(nn.Module):
    """Which words the sentence has."""

    def __init__(self, code_size: int, vocabulary_size: int) -> None:
        super().__init__()
        self.output = nn.Linear(code_size, vocabulary_size)
        # Ids are in order of frequency, so Zipf's law stands in for counts.
        self.sampler = WordSampler(vocabulary_size / np.arange(1, vocabulary_size + 1), _SAMPLED_WORDS)

    def forward(self, codes: Tensor, sentences: Sequences, rng: np.random.Generator) -> Tensor:
        places, real = sentences.places()
        states = nn.functional.embedding(on(codes.device, real.nonzero()[0]), codes)
        sampler = self.sampler if self.training else None
        return word_loss(states, self.output, sentences.ids[places[real]], sampler, rng) / len(sentences)


class WordPosition(nn.Module):
    """Where each word stands."""

    def __init__(self, code_size: int, vocabulary_size: int) -> None:
        super().__init__()
        self.embedding = word_embedding(vocabulary_size, _SIZE // 2)
        self.predict = nn.Sequential(
            nn.Linear(code_size + _SIZE // 2, 2 * _SIZE), nn.ReLU(), nn.Linear(2 * _SIZE, _POSITIONS)
        )

    def forward(self, codes: Tensor, sentences: Sequences, rng: np.random.Generator) -> Tensor:
        places, real = sentences.places()
        rows, positions = (on(codes.device, index) for index in real.nonzero())
        words = self.embedding(on(codes.device, sentences.ids[places[real]]))
        logits = self.predict(torch.cat([nn.functional.embedding(rows, codes), words], 1)).float()
        wanted = positions.clamp(max=_POSITIONS - 1)
        return nn.functional.cross_entropy(logits, wanted, reduction="sum") / len(sentences)


class TreeSymbols(nn.Module):
    """The tree, written as each word's tag and the highest phrase that starts with it."""

    def __init__(self, code_size: int, vocabulary_size: int) -> None:
        super().__init__()
        config = DecoderConfig(embedding_size=_SIZE // 2, hidden_size=_SIZE, dropout=0)
        self.decoder = LSTMDecoder(config, code_size, BOUNDARY + 1 + SHAPE_FACTORS[0] * SHAPE_FACTORS[2])

    def forward(self, codes: Tensor, sentences: Sequences, rng: np.random.Generator) -> Tensor:
        places, real = sentences.places()
        tags, _, phrases, *_ = np.unravel_index(
            sentences.token_features["shape"][places[real]], SHAPE_FACTORS
        )
        symbols = BOUNDARY + 1 + tags * SHAPE_FACTORS[2] + phrases
        starts = np.cumsum(sentences.lengths) - sentences.lengths
        return self.decoder(codes, replace(sentences, ids=symbols, starts=starts, token_features={}), rng)


TASKS = {"bag_of_words": BagOfWords, "word_position": WordPosition, "tree": TreeSymbols}


class Multitask(nn.ModuleDict):
    """One subspace's tasks, weighted and summed. They serve training only, and stay out of the model."""

    def __init__(self, config: MultitaskConfig, code_size: int, decoder: Any) -> None:
        weights = {name: weight for name, weight in config.model_dump().items() if weight}
        super().__init__({name: TASKS[name](code_size, len(decoder.output.bias)) for name in weights})
        self.weights = weights

    def forward(self, codes: Tensor, sentences: Sequences, rng: np.random.Generator) -> Tensor | int:
        return sum(self.weights[name] * task(codes, sentences, rng) for name, task in self.items())
