"""Models that encode, search and erase, and write nothing."""

from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

import numpy as np
from torch import nn

from polarized_vae.arrays import ArrayCodec, Stack
from polarized_vae.arrays.codec import listed
from polarized_vae.arrays.images import ImageCodec
from polarized_vae.arrays.medium import examples_of
from polarized_vae.arrays.vector_medium import VectorMedium
from polarized_vae.config import Config, EncoderConfig
from polarized_vae.data import Corpus
from polarized_vae.embeddings.features import FeatureCodec, Features
from polarized_vae.embeddings.layers import NoDecoder, Projection, initialise
from polarized_vae.model.inputs import Example, Examples
from polarized_vae.model.network import Network
from polarized_vae.support.errors import InputError
from polarized_vae.text.medium import listed_texts


class LinearMedium(VectorMedium):
    """Of the user's own vectors."""

    def encoder(self, config: EncoderConfig) -> nn.Module:
        return Projection(self.codec.layout.length)

    def decoder(self, latent_size: int) -> nn.Module:
        return NoDecoder()

    def adapt(self, network: Network, inputs: Stack, values: Mapping[str, np.ndarray]) -> None:
        assert self.config.embeddings
        initialise(network, inputs, values, self.config.embeddings.separate)

    def write(self, *_: Any, **__: Any) -> NoReturn:
        raise InputError(
            "This model is of the recipe 'embeddings', so it has no decoder and writes nothing. "
            "Use encode, search or erase, or train with another recipe."
        )

    transfer = candidates = paraphrase = interpolate = write


class BackboneMedium(LinearMedium):
    """Of texts or images, which a frozen backbone turns into vectors."""

    codec: FeatureCodec

    def __init__(self, config: Config, codec: FeatureCodec) -> None:
        super().__init__(config, codec)
        self._device = "auto"
        self._features: dict[str, Features] = {}  # by device

    @classmethod
    def codec_type(cls, config: Config) -> type[ArrayCodec]:
        return FeatureCodec

    @classmethod
    def fit(cls, corpus: Corpus, config: Config) -> FeatureCodec:
        features = Features(config.medium, _backbone(config))
        with examples_of(corpus) as examples:
            codec = FeatureCodec.fit(features.of_corpus(corpus, examples), config)
        identity = {"revision": features.revision, "probe": tuple(features.probe.tolist())}
        codec.layout = codec.layout.model_copy(update=identity)
        return codec

    def follow(self, network: Network) -> None:
        self._device = str(next(network.parameters()).device)

    def describe(self) -> str:
        name = _backbone(self.config)
        shown = name if self.codec.layout.revision else name.replace("\\", "/").rpartition("/")[2]
        return f"{self.config.medium} through {shown}, as {self.codec.describe()}"

    def listed(self, examples: Examples) -> list[Example]:
        return listed_texts(examples) if self.config.medium == "text" else listed(examples, ImageCodec.is_one)

    def vectors(self, examples: Sequence[Example]) -> Sequence[Example]:
        return self._backbone()(examples) if len(examples) else []

    def read(self, examples: Sequence[Example]) -> Stack:
        return self.codec.encode(self.vectors(examples))

    def read_corpus(self, corpus: Corpus) -> Stack:
        with examples_of(corpus) as examples:
            return self.codec.encode(self._backbone().of_corpus(corpus, examples))

    def conform(self, example: Example) -> np.ndarray | None:
        return self.vectors([example])[0]

    def _backbone(self) -> Features:
        if self._device not in self._features:
            self._features[self._device] = Features.as_trained(
                self.config.medium, _backbone(self.config), self.codec.layout, self._device
            )
        return self._features[self._device]


def _backbone(config: Config) -> str:
    assert config.embeddings and config.embeddings.backbone
    return config.embeddings.backbone
