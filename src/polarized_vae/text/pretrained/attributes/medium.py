"""The pretrained attribute editor as a medium."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import cast

import numpy as np
import regex
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from polarized_vae.candidate import Candidate
from polarized_vae.config import Config, Decoding, EncoderConfig, PretrainedConfig
from polarized_vae.data import Corpus
from polarized_vae.model import inference
from polarized_vae.model.aligned import AlignedRequest
from polarized_vae.model.network import Network
from polarized_vae.model.request import Request
from polarized_vae.support.errors import InputError
from polarized_vae.support.progress import progress
from polarized_vae.text.answers import answer_texts, first_texts
from polarized_vae.text.pretrained.attributes.decoder import Infiller
from polarized_vae.text.pretrained.attributes.drafts import Draft
from polarized_vae.text.pretrained.attributes.editor import Editor
from polarized_vae.text.pretrained.attributes.encoder import FrozenEncoder, PooledEncoder
from polarized_vae.text.pretrained.attributes.entailment import Entailment
from polarized_vae.text.pretrained.attributes.filling import Job, fill_gaps
from polarized_vae.text.pretrained.attributes.markers import Markers
from polarized_vae.text.pretrained.attributes.minimal_pairs import (
    SAME_MEANING,
    best_match,
    contrast_names,
    written_tokens,
)
from polarized_vae.text.pretrained.attributes.pair_batches import PairBatches
from polarized_vae.text.pretrained.medium import SAME_CODE, PretrainedMedium
from polarized_vae.text.pretrained.output_tokens import OutputTokens
from polarized_vae.text.pretrained.sentences import Sentences, token_ids, tokenizer_of

logger = logging.getLogger(__name__)

_FITTED_ROWS = 4000  # that the markers and the encoders' scales are fitted to
_MOST_TOKENS = 1000
_WHOLE_WORD = regex.compile(r"[Ġ▁][a-z]{2,}")
_PART_OF_WORD = regex.compile(r" ?['’-]?\p{L}+|[-,]")


def _settings(config: Config) -> PretrainedConfig:
    return cast(PretrainedConfig, config.pretrained)


class InfillingMedium(PretrainedMedium):
    REFITTED_WEIGHTS = ("stored_markers", "pair_steps", "taggers")
    SHARED_WEIGHTS = ("decoder.backbone.",)

    @property
    def _tokenizer(self) -> Tokenizer:
        return tokenizer_of(_settings(self.config).backbone)

    @cached_property
    def _frozen(self) -> FrozenEncoder:
        return FrozenEncoder(self._checkpoint, self._tokenizer)

    @cached_property
    def _entailment(self) -> Entailment:
        return Entailment(self.check.backbone.checkpoint)

    def encoder(self, config: EncoderConfig) -> nn.Module:
        return PooledEncoder(self._frozen) if config.kind == "pooled" else super().encoder(config)

    def decoder(self, latent_size: int) -> nn.Module:
        return Infiller(
            self.config, self._frozen, _settings(self.config).rank, self._tokenizer, self.codec.ids
        )

    def write(
        self,
        network: Network,
        codes: Mapping[str, Tensor],
        sources: Sentences | None,
        decoding: Decoding,
        generator: torch.Generator,
    ) -> list[str]:
        """From the codes alone, and unchecked: an edit of a source goes through `candidates`."""
        jobs = [Job(Draft.blank(), own) for own in inference.joined(codes)]
        return [own[0].text for own in fill_gaps(network.decoder, jobs, decoding.beam, decoding, generator)]

    def transfer(self, network: Network, request: Request) -> list[str]:
        found = self.candidates(network, request)
        if request.exemplars or request.values:
            return first_texts(found)
        return [own[0].text if own else "" for own in found]  # a reconstruction copies: that is no failure

    def candidates(self, network: Network, request: Request) -> list[list[Candidate]]:
        if request.count != 1:
            request.check_ranking()
        self._require_swappable(request.exemplars)
        aligned = AlignedRequest.of(request, network, self._read_passages)
        source, generator = self.config.source, inference.random_stream(request.decoding)
        # With the words from an exemplar, it is that exemplar which is edited, to the text's own values.
        givers = {
            name: inference.code(network, name, aligned.inputs[name], request.decoding, generator)
            for name in network.decoder.markers
            if request.exemplars.keys() & {name, source}
        } | aligned.values
        found = self._edits(network, request, aligned.examples[source], givers, generator)
        return list(map(list, aligned.in_place(found, [])))

    def paraphrase(self, network: Network, request: Request) -> list[list[Candidate]]:
        raise InputError(
            "This model edits attributes, and does not paraphrase. Use transfer with --to NAME=VALUE, or "
            "drop --model to paraphrase with english-base."
        )

    def interpolate(self, network: Network, request: Request) -> list[str]:
        """Each step is an edit of the end whose words are nearer."""
        moved = [name for name, shares in request.shares.items() if any(shares)]
        if self.config.source not in moved:  # whose words bring their own form along
            self._require_swappable(moved)
        generator = inference.random_stream(request.decoding)
        codes = self._path(network, request, generator)
        shares = request.shares.get(self.config.source, [0.0] * request.count)
        texts = [request.examples[share > 0.5] for share in shares]
        return [
            own[0].text for own in self._edits(network, replace(request, count=1), texts, codes, generator)
        ]

    def _towards(
        self, network: Network, request: Request, codes: Mapping[str, Tensor], generator: torch.Generator
    ) -> list[list[Candidate]]:
        texts = self.read(request.examples)
        for name in (name for name in codes if not self.swaps(self.config, name)):
            own = inference.posterior(network, name, texts).mean
            if ((codes[name] - own).norm(dim=1) > SAME_CODE * own.norm(dim=1)).any():
                self._require_swappable([name])
        return self._edits(network, request, request.examples, codes, generator)

    def _require_swappable(self, names: Iterable[str]) -> None:
        if fixed := [name for name in names if not self.swaps(self.config, name)]:
            raise InputError(
                f"This model edits only subspaces of labels or values, and '{fixed[0]}' has neither. "
                "Encode or search it, or train with --recipe general to swap it."
            )

    def _edits(
        self,
        network: Network,
        request: Request,
        texts: Sequence[str],
        givers: Mapping[str, Tensor],
        generator: torch.Generator,
    ) -> list[list[Candidate]]:
        """`givers` has, by subspace, the code that each text moves towards, or NaN where it keeps its own."""
        editor = Editor(network, self._entailment, request, self.config.text.max_words, generator)

        def edit(rows: list[int], sentences: list[str]) -> list[list[Candidate]]:
            return [
                editor.edit(
                    sentence, {name: own[row] for name, own in givers.items() if not own[row].isnan().any()}
                )
                for row, sentence in zip(rows, sentences, strict=True)
            ]

        return answer_texts(texts, edit)

    @classmethod
    def fit(cls, corpus: Corpus, config: Config) -> OutputTokens:
        """Every lower-case word that is one token of the backbone, and the pieces of the words to learn."""
        tokenizer = tokenizer_of((settings := _settings(config)).backbone)
        seen = {token for ids in token_ids(tokenizer, corpus.examples) for token in ids}
        paired = (written_tokens(own, tokenizer) for own in contrast_names() if settings.minimal_pairs)
        pieces = [token for token in seen if _PART_OF_WORD.fullmatch(tokenizer.decode([token]))]
        return OutputTokens(
            [
                *pieces,
                *(token for own in paired for token in own),
                *(token for piece, token in tokenizer.get_vocab().items() if _WHOLE_WORD.fullmatch(piece)),
            ]
        )

    def read_corpus(self, corpus: Corpus) -> Sentences:
        """Pairs serve only the criteria here: every sentence is decoded from a draft of itself."""
        sentences = super().read_corpus(corpus)
        if (longest := sentences.lengths.max()) > _MOST_TOKENS:
            raise InputError(
                f"'{sentences.texts[sentences.lengths.argmax()]:.60}…' has {longest:,} tokens, and the "
                f"backbone writes {_MOST_TOKENS:,} at most. Shorten it, or leave it out."
            )
        return replace(sentences, sources=None)

    @classmethod
    def swaps(cls, config: Config, subspace: str) -> bool:
        return subspace == config.source or config.subspaces[subspace].labelled

    @classmethod
    def steers(cls, config: Config, subspace: str) -> bool:
        return config.subspaces[subspace].labelled

    def adapt(self, network: Network, inputs: Sentences, values: Mapping[str, np.ndarray]) -> None:
        _ = self._entailment  # a download that fails should do so before training
        rows = np.random.default_rng(0).permutation(len(inputs))[:_FITTED_ROWS]
        with progress("Encoding", len(rows)) as advance:
            for ids in inputs.ids[rows]:
                self._frozen.states(ids)
                advance(1)
        for subspace in network.by_name.values():
            if isinstance(subspace.encoder, PooledEncoder):
                subspace.encoder.fit(list(inputs.ids[rows]))
        for name, markers in network.decoder.markers.items():
            labelled = np.random.default_rng(0).permutation(len(inputs))
            labelled = labelled[values[name][labelled] >= 0][:_FITTED_ROWS]
            markers.fit(list(inputs.ids[labelled]), values[name][labelled])
        if _settings(self.config).minimal_pairs:
            network.decoder.pairs = self._matching_pairs(network.decoder.markers)

    def _matching_pairs(self, markers: Mapping[str, Markers]) -> PairBatches | None:
        contrasts = {}
        for name, own in markers.items():
            if match := best_match(own, self._tokenizer):
                contrasts[name] = match.contrast
                own.sides.copy_(torch.tensor(match.classes))
                own.keeps_meaning.fill_(match.contrast in SAME_MEANING)
                logger.info(
                    "The labels of '%s' part %.0f%% of the bundled minimal pairs of %s, so it learns from "
                    "those too. For a shorter run that edits less well, set pretrained.minimal_pairs=false.",
                    *(name, 100 * match.parted, match.contrast),
                )
        return PairBatches(contrasts, self._tokenizer) if contrasts else None

    @classmethod
    def least_steps(cls, network: Network) -> int:
        return network.decoder.pairs.steps if network.decoder.pairs else 0

    @classmethod
    def keep_pace(cls, network: Network, done: float) -> None:
        if pairs := network.decoder.pairs:
            network.decoder.pair_steps.clamp_(min=pairs.due_by(done))
