"""What the text models that learn their own vocabulary of words share."""

import logging
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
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
from polarized_vae.support.typography import visible
from polarized_vae.text.answers import first_texts, unchanged
from polarized_vae.text.encoder import ENCODERS
from polarized_vae.text.lexicon import Lexicon
from polarized_vae.text.medium import TextMedium
from polarized_vae.text.sentence_requests import Allowed, answer_by_sentence
from polarized_vae.text.sequences import Sequences
from polarized_vae.text.subwords import SubwordEncoder
from polarized_vae.text.verbatim import Verbatim
from polarized_vae.text.vocabulary import Vocabulary
from polarized_vae.text.writer import Draft, Writer

logger = logging.getLogger(__name__)

NO_CHANGE = "No rewrite is nearer to what was asked for."
NO_STRENGTH = "The strength is 0."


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
    own: Sequences  # the request's own texts
    strengths: Mapping[str, float]  # of the subspaces that have exemplars
    allowed: Allowed


Search = Callable[[RankingJob], list[list[Candidate]]]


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
        return Lexicon if config.parsed else Verbatim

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
        return ENCODERS[config.kind](config, len(self.codec), self.config.text.hash_unknown)

    def read(self, examples: Sequence[str]) -> Sequences:
        self.require_sentences(examples)
        return self.codec.encode(list(map(visible, examples)))

    def drafts(
        self,
        network: Network,
        codes: Mapping[str, Tensor],
        sources: Sequences | None,
        decoding: Decoding,
        generator: torch.Generator,
    ) -> list[Draft]:
        return self._writer(network, decoding).write(joined(codes), sources, decoding, generator)

    def write(
        self,
        network: Network,
        codes: Mapping[str, Tensor],
        sources: Sequences | None,
        decoding: Decoding,
        generator: torch.Generator,
    ) -> list[str]:
        return self._as_written(self.drafts(network, codes, sources, decoding, generator), decoding)

    def decode(
        self,
        network: Network,
        codes: Mapping[str, Tensor],
        words_from: Sequence[str] | None,
        decoding: Decoding,
    ) -> list[str]:
        sources = None if words_from is None else self.read(words_from)
        drafts = self.drafts(network, codes, sources, decoding, random_stream(decoding))
        if decoding.protect and (cut := [row for row, draft in enumerate(drafts) if not draft.ended]):
            raise InputError(
                f"The output for row {cut[0]} does not end within {self._limit(decoding)} words. "
                "Raise Decoding(max_words=), or pass Decoding(protect=False) to have it cut there."
            )
        return self._as_written(drafts, decoding)

    def transfer(self, network: Network, request: Request) -> list[str]:
        return first_texts(self._transfers(network, request))

    def candidates(self, network: Network, request: Request) -> list[list[Candidate]]:
        request.check_ranking()
        found = self._answers(network, request, self.ranked_transfers)
        for text, own in zip(request.examples, found, strict=True):
            if own and own[0].text == text and (request.exemplars or request.values):
                own[0] = own[0]._replace(reason=own[0].reason or NO_CHANGE)
        return found

    def interpolate(self, network: Network, request: Request) -> list[str]:
        """A step with the words of one end is a transfer of that end. The others come from codes alone."""
        shares = {name: request.shares.get(name, [0.0] * request.count) for name in self.config.subspaces}
        between = [step for step, share in enumerate(shares[self.config.source]) if share not in (0, 1)]
        inner = {name: [own[step] for step in between] for name, own in shares.items()}
        written = super().interpolate(network, replace(request, count=len(between), shares=inner))
        found = {
            step: [Candidate(text, 0.0, {}, [], [])] for step, text in zip(between, written, strict=True)
        }
        for step in sorted(set(range(request.count)) - set(between)):
            end = int(shares[self.config.source][step])
            moving = {name: abs(own[step] - end) for name, own in shares.items() if own[step] != end}
            text, other = request.examples[end], request.examples[1 - end]
            if self.RANKS and not moving:
                found[step] = [Candidate(text, 0.0, {}, [], [])]
            else:
                transfer = Request([text], request.decoding, {name: [other] for name in moving})
                (found[step],) = self._transfers(network, transfer, moving)
        return first_texts([found[step] for step in range(request.count)])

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
        return self.codec.encode_corpus(list(map(visible, corpus.examples)))

    def adapt(self, network: Network, inputs: Sequences, values: Mapping[str, np.ndarray]) -> None:
        network.decoder.adapt_to(inputs, self.config.training.softmax_words)
        for subspace in network.by_name.values():
            if isinstance(subspace.encoder, SubwordEncoder):
                subspace.encoder.adapt_to(inputs)

    def _limit(self, decoding: Decoding) -> int:
        return decoding.max_words or max(self.config.decoder.max_words, self.config.text.max_words)

    def _writer(self, network: Network, decoding: Decoding) -> Writer:
        return self.WRITER(network, self.codec, self._limit(decoding))

    def _as_written(self, drafts: list[Draft], decoding: Decoding) -> list[str]:
        """For samples, which have no text to fall back on, and for `protect=False`."""
        if stopped := sum(not draft.ended for draft in drafts):
            logger.warning(
                "%d of %d outputs had not ended at the limit of %d words (the decoding option max_words).",
                *(stopped, len(drafts), self._limit(decoding)),
            )
        return [draft.text for draft in drafts]

    def _transfers(
        self, network: Network, request: Request, shares: dict[str, float] | None = None
    ) -> list[list[Candidate]]:
        ranked = self.RANKS and (request.exemplars or request.values) and request.decoding.ranks
        return self._answers(network, request, self.ranked_transfers if ranked else None, shares)

    def _answers(
        self,
        network: Network,
        request: Request,
        search: Search | None,
        shares: dict[str, float] | None = None,
    ) -> list[list[Candidate]]:
        """Without a `search`, each sentence is decoded once. `shares` are strengths, by subspace."""
        source = self.config.source
        if not request.strength:  # the words stay the text's own
            others = {name: given for name, given in request.exemplars.items() if name != source}
            request = replace(request, exemplars=others)

        def write(aligned: AlignedRequest, allowed: Allowed) -> list[list[Candidate]]:
            aligned = replace(aligned, shares=shares or {})
            if self.RANKS and not request.strength:
                return [[unchanged(text, NO_STRENGTH)] for text in aligned.examples[source]]
            if search:
                return self._search(search, aligned, request, allowed)
            return self._unranked(aligned, request.decoding, allowed)

        return answer_by_sentence(self, network, request, write)

    def _unranked(
        self, aligned: AlignedRequest, decoding: Decoding, allowed: Allowed
    ) -> list[list[Candidate]]:
        """One candidate for each text, or none if its output did not end or is not allowed."""
        generator = random_stream(decoding)
        codes, sources = aligned.codes(decoding, generator), aligned.inputs[self.config.source]
        drafts = self.drafts(aligned.network, codes, sources, decoding, generator)
        if not decoding.protect:  # an input in place of a failed output would flatter the scores
            return [[Candidate(text, 0.0, {}, [], [])] for text in self._as_written(drafts, decoding)]
        return [
            [Candidate(text, 0.0, {}, [], [])] * (ended and allowed(row, text))
            for row, (text, ended) in enumerate(drafts)
        ]

    def _search(
        self, search: Search, aligned: AlignedRequest, request: Request, allowed: Allowed
    ) -> list[list[Candidate]]:
        """The candidates of texts that are not blank, found a part at a time to bound the memory."""
        decoding, source, found = request.decoding, self.config.source, list[list[Candidate]]()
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
                own=part.own,
                strengths={name: part.strength_of(name) for name in request.exemplars},
                allowed=partial(lambda first, row, text: allowed(first + row, text), len(found)),
            )
            found += search(job)
        return found
