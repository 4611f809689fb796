"""The pretrained model as a medium."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import cast

import torch
from torch import Tensor, nn

from polarized_vae.candidate import Candidate
from polarized_vae.config import Config, Decoding, EncoderConfig, PretrainedConfig
from polarized_vae.data import Corpus
from polarized_vae.model import inference
from polarized_vae.model.aligned import AlignedRequest
from polarized_vae.model.config_paths import without_folders
from polarized_vae.model.network import Network
from polarized_vae.model.request import Request
from polarized_vae.model.sampling import AnchorSampler
from polarized_vae.support.cache import cached, fingerprint
from polarized_vae.support.errors import InputError
from polarized_vae.text.answers import first_texts
from polarized_vae.text.medium import TextMedium, require_text
from polarized_vae.text.pretrained.answering import Answering
from polarized_vae.text.pretrained.backbone import Checkpoint
from polarized_vae.text.pretrained.batching import FamilySampler
from polarized_vae.text.pretrained.check import BUNDLED, Check
from polarized_vae.text.pretrained.decoder import PretrainedDecoder
from polarized_vae.text.pretrained.encoders import SentenceEncoder, SequenceEncoder
from polarized_vae.text.pretrained.generation import Job, generate
from polarized_vae.text.pretrained.output_tokens import OutputTokens
from polarized_vae.text.pretrained.rewriter import Rewriter
from polarized_vae.text.pretrained.sentence_vectors import sentence_vectors
from polarized_vae.text.pretrained.sentences import BACKBONE_PURPOSE, Sentences, tokenizer_of

SAME_CODE = 0.05  # of a code's length; the rounding of stored codes is far less


def _settings(config: Config) -> PretrainedConfig:
    return cast(PretrainedConfig, config.pretrained)


class PretrainedMedium(TextMedium[OutputTokens, Sentences]):
    FORMAT_VERSION, FILES, RANKS, CHECKS = 2, OutputTokens.FILES, True, True

    @classmethod
    def load(cls, folder: Path, config: Config) -> OutputTokens:
        return OutputTokens.load(folder)

    def save(self, folder: Path) -> None:
        self.codec.save(folder)

    def describe(self) -> str:
        backbone = _settings(without_folders(self.config)).backbone
        return f"English text, through {backbone.partition('@')[0]} with adapters"

    @cached_property
    def _checkpoint(self) -> Checkpoint:
        found = Checkpoint(_settings(self.config).backbone, BACKBONE_PURPOSE)
        if found.config.get("decoder_start_token_id") is None:
            raise InputError(f"{found.name} is no encoder-decoder. Name a BART or T5 model.")
        return found

    def encoder(self, config: EncoderConfig) -> nn.Module:
        table = self._checkpoint.table
        if config.kind == "sentence":
            return SentenceEncoder(config, table, _settings(self.config).sentence_encoder)
        return SequenceEncoder(config, table)

    def decoder(self, latent_size: int) -> nn.Module:
        settings = _settings(self.config)
        return PretrainedDecoder(
            self.config, self._checkpoint, settings.rank, tokenizer_of(settings.backbone), self.codec.ids
        )

    def read(self, examples: Sequence[str]) -> Sentences:
        self.require_sentences(examples)
        return self._read_passages(examples)

    def _read_passages(self, examples: Sequence[str]) -> Sentences:
        for index, text in enumerate(examples):
            require_text(text, index)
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
        outputs = generate(network.decoder, jobs, decoding, generator)
        return [output.text if output.ended else f"{output.text} …" for output in outputs]

    def decode(
        self,
        network: Network,
        codes: Mapping[str, Tensor],
        words_from: Sequence[str] | None,
        decoding: Decoding,
    ) -> list[str]:
        """Each text, rewritten towards its row of codes. The meaning can only be the text's own."""
        texts, source = list(words_from or ()), self.config.source
        own = inference.posterior(network, source, self.read(texts)).mean
        if len(moved := ((codes[source] - own).norm(dim=1) > SAME_CODE * own.norm(dim=1)).nonzero()):
            raise InputError(
                f"Row {int(moved[0])} of '{source}' is not the code of its text in words_from. This model "
                f"cannot write a meaning from a code. Pass that text's own '{source}' from encode."
            )
        request, generator = Request(texts, decoding), inference.random_stream(decoding)
        return first_texts(self._towards(network, request, codes, generator))

    def _towards(
        self, network: Network, request: Request, codes: Mapping[str, Tensor], generator: torch.Generator
    ) -> list[list[Candidate]]:
        styles = network.decoder.split(inference.joined(codes))[1]
        return self._answering(network, request).transfers(
            request.examples, lambda _, rows: styles[rows], generator
        )

    def transfer(self, network: Network, request: Request) -> list[str]:
        if request.exemplars:
            return first_texts(self.candidates(network, request))
        # A reconstruction that equals its source is a success, and one that fails the check is not shown.
        unranked = replace(request, decoding=request.decoding.model_copy(update={"rank": False}))
        return [own[0].text if own else "" for own in self.candidates(network, unranked)]

    def candidates(self, network: Network, request: Request) -> list[list[Candidate]]:
        if request.count != 1:
            request.check_ranking()
        aligned = AlignedRequest.of(request, network, self._read_passages)
        source, generator = self.config.source, inference.random_stream(request.decoding)
        # With the meaning from an exemplar, it is that exemplar which is rewritten, in the text's own style.
        givers = {
            name: inference.code(network, name, inputs, request.decoding, generator)
            for name, inputs in aligned.inputs.items()
            if name != source and request.exemplars.keys() & {name, source}
        }

        def styles(sentences: list[str], rows: list[int]) -> Tensor:
            own = self._style_codes(network, sentences)
            moved = (
                code.lerp(givers[name][rows], request.strength) if name in givers else code
                for name, code in own.items()
            )
            return torch.cat([torch.zeros(len(rows), 0), *moved], 1)

        found = self._answering(network, request).transfers(aligned.examples[source], styles, generator)
        return list(map(list, aligned.in_place(found, [])))

    def paraphrase(self, network: Network, request: Request) -> list[list[Candidate]]:
        request.check_ranking()
        aligned = AlignedRequest.of(request, network, self._read_passages)
        found = self._answering(network, request).paraphrases(aligned.examples[self.config.source])
        return list(map(list, aligned.in_place(found, [])))

    def interpolate(self, network: Network, request: Request) -> list[str]:
        """An end whose meaning is unmoved is rewritten and checked. Other steps are decoded from codes."""
        generator = inference.random_stream(request.decoding)
        codes = self._path(network, request, generator)
        shares = request.shares.get(self.config.source, [0.0] * request.count)
        ends = [step for step, share in enumerate(shares) if share in (0, 1)]
        between = [step for step, share in enumerate(shares) if share not in (0, 1)]
        styles = network.decoder.split(inference.joined(codes))[1][ends]
        texts = [request.examples[int(shares[step])] for step in ends]
        found = self._answering(network, replace(request, count=1)).transfers(
            texts, lambda _, rows: styles[rows], generator
        )
        outputs = {step: own[0].text for step, own in zip(ends, found, strict=True)}
        written = self.write(
            network, {name: own[between] for name, own in codes.items()}, None, request.decoding, generator
        )
        outputs |= dict(zip(between, written, strict=True))
        return [outputs[step] for step in range(request.count)]

    @cached_property
    def check(self) -> Check:
        return Check.load(Path(_settings(self.config).check or BUNDLED))

    def rewriter(self, network: Network, decoding: Decoding = Decoding()) -> Rewriter:
        def styles(texts: Sequence[str]) -> Tensor:
            return torch.cat([torch.zeros(len(texts), 0), *self._style_codes(network, texts).values()], 1)

        return Rewriter(network.decoder, self.check.to(network.decoder.places.device), styles, decoding)

    def _answering(self, network: Network, request: Request) -> Answering:
        return Answering(self.rewriter(network, request.decoding), self.config, request)

    def _style_codes(self, network: Network, texts: Sequence[str]) -> dict[str, Tensor]:
        inputs = self._read_passages(texts)
        names = (name for name in self.config.subspaces if name != self.config.source)
        return {name: inference.posterior(network, name, inputs).mean for name in names}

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
        found = cached(
            "sentence-vectors", fingerprint(name, texts), lambda: {"all": sentence_vectors(name, texts)}
        )
        return replace(sentences, vectors=found["all"])

    @classmethod
    def steers(cls, config: Config, subspace: str) -> bool:
        return False

    @classmethod
    def sampler(cls, config: Config, corpus: Corpus, inputs: Sentences) -> AnchorSampler:
        return FamilySampler(inputs)
