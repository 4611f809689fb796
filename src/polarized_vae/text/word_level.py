"""What the text models that learn their own vocabulary of words share."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from polarized_vae.candidate import Candidate
from polarized_vae.config import Config, Decoding, EncoderConfig
from polarized_vae.data import Corpus
from polarized_vae.model.aligned import AlignedRequest
from polarized_vae.model.inference import joined, random_stream
from polarized_vae.model.network import Network
from polarized_vae.model.request import Request
from polarized_vae.support.errors import InputError
from polarized_vae.text.encoder import ENCODERS
from polarized_vae.text.lexicon import Lexicon
from polarized_vae.text.medium import TextMedium
from polarized_vae.text.sequences import Sequences
from polarized_vae.text.subwords import SubwordEncoder
from polarized_vae.text.verbatim import Verbatim
from polarized_vae.text.vocabulary import Vocabulary
from polarized_vae.text.writer import Writer


@dataclass(frozen=True)
class RankingJob:
    """Texts to find candidates for. None is blank, and every other sequence has a row for each."""

    network: Network
    writer: Writer
    texts: Sequence[str]
    sources: Sequences  # the texts, as read
    inputs: Mapping[str, Sequences]  # by subspace: the exemplars, or else the request's own texts
    codes: Mapping[str, Tensor]  # by subspace, in the model's order
    count: int
    meaning_weight: float


class WordLevelMedium(TextMedium[Vocabulary, Sequences]):
    """A subclass supplies a decoder, the `Writer` that drives it, and a ranked search."""

    FILES = Lexicon.FILES
    GROWING_WEIGHTS: ClassVar[tuple[str, ...]] = (
        "embedding.weight",
        "decoder.output.weight",
        "decoder.output.bias",
    )
    WRITER: ClassVar[type[Writer]]

    @abstractmethod
    def ranked_transfers(self, job: RankingJob) -> list[list[Candidate]]: ...

    @classmethod
    def vocabulary_type(cls, config: Config) -> type[Vocabulary]:
        """The simplest that gives the encoders the token features that they read."""
        spells = any(subspace.encoder.kind == "subwords" for subspace in config.subspaces.values())
        return Lexicon if config.parsed else Verbatim if spells else Vocabulary

    @classmethod
    def files(cls, config: Config) -> tuple[str, ...]:
        return cls.vocabulary_type(config).FILES

    @classmethod
    def load(cls, folder: Path, config: Config) -> Vocabulary:
        return cls.vocabulary_type(config).load(folder)

    def save(self, folder: Path) -> None:
        self.codec.save(folder)

    def describe(self) -> str:
        return f"sentences of up to {self.config.text.max_words} words, with {len(self.codec):,} words known"

    def encoder(self, config: EncoderConfig) -> nn.Module:
        return ENCODERS[config.kind](config, len(self.codec))

    def read(self, examples: Sequence[str]) -> Sequences:
        self.require_sentences(examples)
        return self.codec.encode(examples)

    def write(
        self,
        network: Network,
        codes: Mapping[str, Tensor],
        sources: Sequences | None,
        decoding: Decoding,
        generator: torch.Generator,
    ) -> list[str]:
        return self._writer(network, decoding).write(joined(codes), sources, decoding, generator)

    def transfer(self, network: Network, request: Request) -> list[str]:
        aligned = AlignedRequest.of(request, network, self.read)
        if self.RANKS and (request.exemplars or request.values) and request.decoding.ranks:
            found = self._search(self.ranked_transfers, aligned, request)
            if all(found):  # else some never ended within the limit, which plain decoding reports
                return aligned.in_place([best.text for (best,) in found], self.blank)
        return self._decode(aligned, request.decoding)

    def candidates(self, network: Network, request: Request) -> list[list[Candidate]]:
        request.check_ranking()
        aligned = AlignedRequest.of(request, network, self.read)
        return list(map(list, aligned.in_place(self._search(self.ranked_transfers, aligned, request), [])))

    def paraphrase(self, network: Network, request: Request) -> list[list[Candidate]]:
        request.check_ranking()
        raise InputError(
            "This model has no bank of structures to paraphrase with. Use transfer with an exemplar, "
            "or a model trained with the recipe 'strong'."
        )

    @classmethod
    def fit(cls, corpus: Corpus, config: Config) -> Vocabulary:
        return cls.vocabulary_type(config).fit(corpus.examples, config.text)

    @classmethod
    def extend(cls, codec: Vocabulary, corpus: Corpus, config: Config) -> Vocabulary:
        return codec.extended(Vocabulary.fit(corpus.examples, config.text))

    def read_corpus(self, corpus: Corpus) -> Sequences:
        return self.codec.encode_corpus(corpus.examples)

    def adapt(self, network: Network, inputs: Sequences, values: Mapping[str, np.ndarray]) -> None:
        network.decoder.adapt_to(inputs, self.config.training.softmax_words)
        for subspace in network.by_name.values():
            if isinstance(subspace.encoder, SubwordEncoder):
                subspace.encoder.adapt_to(inputs)

    def _writer(self, network: Network, decoding: Decoding) -> Writer:
        return self.WRITER(network, self.codec, decoding.max_words or self.config.decoder.max_words)

    def _search(
        self, search: Callable[[RankingJob], list[list[Candidate]]], aligned: AlignedRequest, request: Request
    ) -> list[list[Candidate]]:
        """The candidates of the texts that are not blank, found a part at a time to bound the memory."""
        decoding, source, found = request.decoding, self.config.source, []
        for part in aligned.parts():
            job = RankingJob(
                network=part.network,
                writer=self._writer(part.network, decoding),
                texts=part.examples[source],
                sources=part.inputs[source],
                inputs=part.inputs,
                codes=part.codes(decoding, random_stream(decoding)),
                count=request.count,
                meaning_weight=decoding.meaning_weight,
            )
            found += search(job)
        return found
