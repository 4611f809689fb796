"""Sentences as examples."""

import logging
from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

import numpy as np
import torch
from torch import Tensor, nn

from polarized_vae.config import Config, Decoding, EncoderConfig
from polarized_vae.data import Corpus
from polarized_vae.model.medium import Examples, Medium
from polarized_vae.support.errors import ExampleError, require_unicode
from polarized_vae.syntax.words import too_long
from polarized_vae.text.copying.decoder import CopyDecoder
from polarized_vae.text.editing.decoder import EditDecoder
from polarized_vae.text.editing.edits import Objections
from polarized_vae.text.encoder import ENCODERS
from polarized_vae.text.lexicon import Lexicon
from polarized_vae.text.plain.decoder import LSTMDecoder
from polarized_vae.text.sequences import Sequences
from polarized_vae.text.verbatim import Verbatim
from polarized_vae.text.vocabulary import Vocabulary
from polarized_vae.text.writer import Writer

if TYPE_CHECKING:
    from polarized_vae.model.network import Network

logger = logging.getLogger(__name__)

_SHOWN_WORDS = 14


class TextMedium(Medium[Vocabulary, Sequences]):
    blank, suffix = "", ".txt"

    @staticmethod
    def codec_type(config: Config) -> type[Vocabulary]:
        spells = any(subspace.encoder.kind == "subwords" for subspace in config.subspaces.values())
        return Lexicon if config.parsed else Verbatim if config.edits or spells else Vocabulary

    @staticmethod
    def usable(corpus: Corpus, config: Config, role: str) -> Corpus:
        limit = config.text.max_words
        fits = np.array([bool(text.strip()) and not too_long(text, limit) for text in corpus.examples], bool)
        if fits.all():
            return corpus
        logger.warning(
            "Left out %s %s examples that do not have 1 to %d words, such as '%.60s…'. "
            "Split them into sentences, or raise text.max_words.",
            *(f"{np.sum(~fits):,}", role, limit, corpus.examples[fits.argmin()]),
        )
        return corpus.select(np.flatnonzero(fits))

    @classmethod
    def fit(cls, corpus: Corpus, config: Config) -> Vocabulary:
        return cls.codec_type(config).fit(corpus.examples, config.text)

    @classmethod
    def extend(cls, codec: Vocabulary, corpus: Corpus, config: Config) -> Vocabulary:
        return codec.extended(Vocabulary.fit(corpus.examples, config.text))

    def encoder(self, config: EncoderConfig) -> nn.Module:
        return ENCODERS[config.kind](config, len(self.codec))

    def decoder(self, latent_size: int) -> nn.Module:
        config = self.config
        if config.edits:
            return EditDecoder(config, len(self.codec))
        if config.copied and (memory := config.subspaces[config.copied].memory):
            return CopyDecoder(config.decoder, memory, latent_size, cast(Lexicon, self.codec))
        return LSTMDecoder(config.decoder, latent_size, len(self.codec))

    def listed(self, examples: Examples) -> list[str]:
        return [examples] if isinstance(examples, str) else list(examples)

    def read(self, examples: Sequence[str]) -> Sequences:
        for index, text in enumerate(examples):
            if not isinstance(text, str):
                raise ExampleError(index, f"is {text!r}, not text. Give strings, with '' for a missing one.")
            require_unicode(text, index)
            if too_long(text, limit := self.config.text.max_words):
                fault = f"has more than the {limit} words that this model reads."
                raise ExampleError(index, f"{fault} Split it into sentences.")
        return self.codec.encode(examples)

    def read_corpus(self, corpus: Corpus) -> Sequences:
        return self.codec.encode_corpus(corpus.examples)

    def writer(self, network: "Network", decoding: Decoding) -> Writer:
        return Writer(network, self.codec, decoding.max_words or self.config.decoder.max_words)

    def write(
        self,
        network: "Network",
        codes: Tensor,
        sources: Sequences | None,
        decoding: Decoding,
        generator: torch.Generator,
    ) -> list[str]:
        writer = self.writer(network, decoding)
        if not self.config.edits:
            return writer.write(codes, sources, decoding, generator)
        sources = self.codec.encode([""] * len(codes)) if sources is None else sources
        return writer.write(codes, Objections.to(codes, sources, network).likeliest(), decoding, generator)

    def to_bytes(self, output: str) -> bytes:
        return output.encode()

    def describe(self) -> str:
        return f"sentences of up to {self.config.text.max_words} words, with {len(self.codec):,} words known"

    def shown(self, corpus: Corpus, inputs: Sequences, count: int) -> list[str]:
        order = np.random.default_rng(0).permutation(len(corpus))
        short_first = order[np.argsort(inputs.lengths[order] > _SHOWN_WORDS, kind="stable")]
        return [corpus.examples[index] for index in np.resize(short_first, count)]
