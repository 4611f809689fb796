"""Vectors, images or audio as examples."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from polarized_vae.arrays import CODECS, ArrayCodec, Stack
from polarized_vae.arrays.layers import ArrayDecoder, ArrayEncoder, weight_count
from polarized_vae.config import Config, Decoding, EncoderConfig, require_model_size
from polarized_vae.data import Corpus
from polarized_vae.model import inference
from polarized_vae.model.inputs import Example, Examples
from polarized_vae.model.medium import Medium
from polarized_vae.model.network import Network
from polarized_vae.support.errors import ExampleError, InputError

_DECODED_NUMBERS = 2**21  # at a time
_TEXT_OPTIONS = {"beam", "temperature", "top_p", "max_words", "meaning_weight"}


class ArrayMedium(Medium[ArrayCodec, Stack]):
    FILES: ClassVar[tuple[str, ...]] = ArrayCodec.FILES
    blank = None

    def __init__(self, config: Config, codec: ArrayCodec) -> None:
        super().__init__(config, codec)
        self.suffix, self.sample_rate = codec.suffix, getattr(codec.layout, "rate", None)
        encoders = [weight_count(codec.shape, subspace.encoder) for subspace in config.subspaces.values()]
        require_model_size(sum(encoders) + weight_count(codec.shape, config.decoder))

    @classmethod
    def codec_type(cls, config: Config) -> type[ArrayCodec]:
        return CODECS[config.medium]

    @classmethod
    def load(cls, folder: Path, config: Config) -> ArrayCodec:
        return cls.codec_type(config).load(folder)

    def save(self, folder: Path) -> None:
        self.codec.save(folder)

    @classmethod
    def fit(cls, corpus: Corpus, config: Config) -> ArrayCodec:
        with examples_of(corpus) as examples:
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
        with examples_of(corpus) as examples:
            return self.read(examples)

    @torch.no_grad()
    def write(
        self,
        network: Network,
        codes: Mapping[str, Tensor],
        sources: Stack | None,
        decoding: Decoding,
        generator: torch.Generator,
    ) -> list[np.ndarray]:
        self.refuse_text_options(decoding)
        device, outputs = next(network.parameters()).device, []
        for part in inference.joined(codes).split(max(1, _DECODED_NUMBERS // math.prod(self.codec.shape))):
            outputs += self.codec.decode(network.decoder.write(part.to(device)).cpu().numpy())
        return outputs

    def refuse_text_options(self, decoding: Decoding) -> None:
        if given := decoding.model_dump(include=_TEXT_OPTIONS, exclude_defaults=True):
            raise InputError(
                f"{min(given)} acts on text, and this model writes {self.config.medium}. Drop it."
            )

    def conform(self, example: Example) -> np.ndarray | None:
        return self.codec.read(example)

    def to_bytes(self, output: np.ndarray) -> bytes:
        return self.codec.to_bytes(output)

    def describe(self) -> str:
        return self.codec.describe()


@contextmanager
def examples_of(corpus: Corpus) -> Iterator[list[Example]]:
    """A fault is named by its file and row: its place in a split would mean nothing to the user."""
    try:
        yield [corpus.arrays.get(name, name) for name in corpus.examples]
    except ExampleError as error:
        place = f"{corpus.places[error.index]}: the" if corpus.places else "One"
        raise InputError(f"{place} example {error.fault}") from None
