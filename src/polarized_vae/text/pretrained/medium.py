"""The pretrained model as a medium."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, cast

import torch
from torch import Tensor, nn

from polarized_vae.candidate import Candidate
from polarized_vae.config import Config, Decoding, EncoderConfig, PretrainedConfig
from polarized_vae.data import Corpus
from polarized_vae.model import inference
from polarized_vae.model.network import Network
from polarized_vae.model.request import Request
from polarized_vae.model.sampling import AnchorSampler
from polarized_vae.support.cache import cached, fingerprint
from polarized_vae.text.medium import TextMedium
from polarized_vae.text.pretrained.adapters import load_model
from polarized_vae.text.pretrained.batching import FamilySampler
from polarized_vae.text.pretrained.decoder import PretrainedDecoder
from polarized_vae.text.pretrained.downloads import fetch
from polarized_vae.text.pretrained.encoders import SentenceEncoder, SequenceEncoder
from polarized_vae.text.pretrained.generation import Job, generate
from polarized_vae.text.pretrained.output_tokens import OutputTokens
from polarized_vae.text.pretrained.sentence_vectors import sentence_vectors
from polarized_vae.text.pretrained.sentences import BACKBONE_PURPOSE, Sentences, tokenizer_of


def _settings(config: Config) -> PretrainedConfig:
    return cast(PretrainedConfig, config.pretrained)


class PretrainedMedium(TextMedium[OutputTokens, Sentences]):
    FORMAT_VERSION, FILES, RANKS = 2, OutputTokens.FILES, True

    @classmethod
    def load(cls, folder: Path, config: Config) -> OutputTokens:
        return OutputTokens.load(folder)

    def save(self, folder: Path) -> None:
        self.codec.save(folder)

    def describe(self) -> str:
        return f"English text, through {_settings(self.config).backbone.partition('@')[0]} with adapters"

    @cached_property
    def _backbone(self) -> Any:
        return load_model("AutoModelForSeq2SeqLM", fetch(_settings(self.config).backbone, BACKBONE_PURPOSE))

    def encoder(self, config: EncoderConfig) -> nn.Module:
        table = self._backbone.get_input_embeddings().weight
        if config.kind == "sentence":
            return SentenceEncoder(config, table, _settings(self.config).sentence_encoder)
        return SequenceEncoder(config, table)

    def decoder(self, latent_size: int) -> nn.Module:
        settings = _settings(self.config)
        backbone = self._backbone
        del self._backbone  # it takes the adapters, so another network needs its own
        return PretrainedDecoder(self.config, backbone, settings.rank, tokenizer_of(settings.backbone), self.codec.ids)

    def read(self, examples: Sequence[str]) -> Sentences:
        self.require_sentences(examples)
        return Sentences.of(tokenizer_of(_settings(self.config).backbone), examples)

    def write(
        self,
        network: Network,
        codes: Mapping[str, Tensor],
        sources: Sentences | None,
        decoding: Decoding,
        generator: torch.Generator,
    ) -> list[str]:
        """From the codes alone, and unchecked: a rewrite of a source goes through `candidates`."""
        meanings, styles = network.decoder.split(inference.joined(codes))
        jobs = [Job((), style, meaning=meaning) for meaning, style in zip(meanings, styles, strict=True)]
        return [output.text for output in generate(network.decoder, jobs, decoding, generator)]

    @classmethod
    def fit(cls, corpus: Corpus, config: Config) -> OutputTokens:
        tokenizer = tokenizer_of(_settings(config).backbone)
        return OutputTokens.fit(Sentences.of(tokenizer, corpus.examples).paired(corpus, tokenizer))

    @classmethod
    def extend(cls, codec: OutputTokens, corpus: Corpus, config: Config) -> OutputTokens:
        return OutputTokens([*codec.ids, *cls.fit(corpus, config).ids])

    def read_corpus(self, corpus: Corpus) -> Sentences:
        settings, texts = _settings(self.config), list(corpus.examples)
        sentences = self.read(texts).paired(corpus, tokenizer_of(settings.backbone))
        if all(own.encoder.kind != "sentence" for own in self.config.subspaces.values()):
            return sentences
        name = settings.sentence_encoder
        found = cached("sentence-vectors", fingerprint(name, texts), lambda: {"all": sentence_vectors(name, texts)})
        return replace(sentences, vectors=found["all"])

    @classmethod
    def steers(cls, config: Config, subspace: str) -> bool:
        return False

    @classmethod
    def sampler(cls, config: Config, corpus: Corpus, inputs: Sentences) -> AnchorSampler:
        return FamilySampler(inputs)
