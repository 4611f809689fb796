"""Vectors, images or audio as examples."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import Tensor, nn

from polarized_vae.arrays import CODECS, ArrayCodec, Stack
from polarized_vae.arrays.layers import ArrayDecoder, ArrayEncoder, weight_count
from polarized_vae.config import Config, Decoding, EncoderConfig, require_model_size
from polarized_vae.data import Corpus
from polarized_vae.model.medium import Example, Examples, Medium
from polarized_vae.support.errors import ExampleError, InputError

if TYPE_CHECKING:
    from polarized_vae.model.network import Network

_DECODED_NUMBERS = 2**21  # at a time
_TEXT_OPTIONS = {"beam", "temperature", "top_p", "max_words", "meaning_weight"}


class ArrayMedium(Medium[ArrayCodec, Stack]):
    blank = None

    def __init__(self, config: Config, codec: ArrayCodec) -> None:
        super().__init__(config, codec)
        self.suffix, self.sample_rate = codec.suffix, getattr(codec.layout, "rate", None)
        encoders = [weight_count(codec.shape, subspace.encoder) for subspace in config.subspaces.values()]
        require_model_size(sum(encoders) + weight_count(codec.shape, config.decoder))

    @staticmethod
    def codec_type(config: Config) -> type[ArrayCodec]:
        return CODECS[config.medium]

    @staticmethod
    def usable(corpus: Corpus, config: Config, role: str) -> Corpus:
        return corpus

    @classmethod
    def fit(cls, corpus: Corpus, config: Config) -> ArrayCodec:
        with _examples_of(corpus) as examples:
            return cls.codec_type(config).fit(examples, config)

    def encoder(self, config: EncoderConfig) -> nn.Module:
        return ArrayEncoder(config, self.codec.shape)

    def decoder(self, latent_size: int) -> nn.Module:
        return ArrayDecoder(self.config.decoder, latent_size, self.codec.shape)

    def listed(self, examples: Examples) -> list[Example]:
        return self.codec.listed(examples)

    def read(self, examples: Sequence[Example]) -> Stack:
        return self.codec.encode(examples)

    def read_corpus(self, corpus: Corpus) -> Stack:
        with _examples_of(corpus) as examples:
            return self.read(examples)

    @torch.no_grad()
    def write(
        self,
        network: "Network",
        codes: Tensor,
        sources: Stack | None,
        decoding: Decoding,
        generator: torch.Generator,
    ) -> list[np.ndarray]:
        if given := decoding.model_dump(include=_TEXT_OPTIONS, exclude_defaults=True):
            raise InputError(
                f"{min(given)} acts on text, and this model writes {self.config.medium}. Drop it."
            )
        device, outputs = next(network.parameters()).device, []
        for part in codes.split(max(1, _DECODED_NUMBERS // math.prod(self.codec.shape))):
            outputs += self.codec.decode(network.decoder.write(part.to(device)).cpu().numpy())
        return outputs

    def conform(self, example: Example) -> np.ndarray | None:
        return self.codec.read(example)

    def to_bytes(self, output: np.ndarray) -> bytes:
        return self.codec.to_bytes(output)

    def describe(self) -> str:
        return self.codec.describe()


@contextmanager
def _examples_of(corpus: Corpus) -> Iterator[list[Example]]:
    """A fault is named by its file: its place in a split would mean nothing to the user."""
    try:
        yield [corpus.arrays.get(name, name) for name in corpus.examples]
    except ExampleError as error:
        raise InputError(f"One example {error.fault}") from None
