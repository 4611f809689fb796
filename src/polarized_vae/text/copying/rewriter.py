"""Writing many candidates for each input, and ranking them."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from rapidfuzz.distance import Levenshtein
from torch import Tensor

from polarized_vae.candidate import Candidate
from polarized_vae.model import inference
from polarized_vae.model.network import Network
from polarized_vae.syntax.distance import Forest
from polarized_vae.syntax.faults import count_faults
from polarized_vae.syntax.rearranging import rearranged
from polarized_vae.syntax.templates import fits, read_template
from polarized_vae.syntax.token_features import ARTICLES
from polarized_vae.syntax.tree import Tree
from polarized_vae.syntax.words import split_words
from polarized_vae.text.copying.bank import Bank
from polarized_vae.text.copying.decoder import CopyDecoder
from polarized_vae.text.copying.outlines import outlines
from polarized_vae.text.copying.scoring import PARAPHRASE_COSTS, TRANSFER_COSTS, judge, weighted
from polarized_vae.text.lexicon import bundled_parser
from polarized_vae.text.sequences import Sequences
from polarized_vae.text.writer import Writer

_BEAM, _PARAPHRASE_BEAM, _EXEMPLAR_BEAM, _WIDEST_BEAM = 2, 4, 8, 64
_STRUCTURES = 24  # tried for a paraphrase


class Written(NamedTuple):
    """Candidates, not yet ranked."""

    owners: np.ndarray  # the input of each
    texts: list[str]
    trees: list[Tree]
    read: Sequences


Comparison = Callable[[Written], dict[str, np.ndarray]]  # more scores, by name


@dataclass(frozen=True)
class Drafts:
    """Ways to decode each input."""

    owners: np.ndarray  # [drafts] the input
    codes: Tensor  # [drafts, latent]
    widths: np.ndarray  # [drafts] of the beam


@dataclass(frozen=True)
class Rewriter:
    """For inputs that are not blank. `codes` has a row for each, by subspace and in the model's order."""

    network: Network
    writer: Writer
    texts: Sequence[str]
    sources: Sequences
    codes: Mapping[str, Tensor]
    meaning_weight: float

    def beams(self, count: int) -> list[list[Candidate]]:
        """From the codes as they are."""
        inputs = np.arange(len(self.texts))
        drafts = Drafts(inputs, torch.cat(list(self.codes.values()), 1), np.full_like(inputs, _EXEMPLAR_BEAM))
        if isinstance(self.network.decoder, CopyDecoder):
            return self._ranked(self.network.decoder, drafts, count, lambda _: {}, TRANSFER_COSTS)
        beams = self.writer.alternatives(drafts.codes, None, min(2 * count, _WIDEST_BEAM))
        return [
            [_compared_by_words(source, text, score) for text, score in beam[:count]]
            for source, beam in zip(self.texts, beams, strict=True)
        ]

    def towards(
        self, bank: Bank, name: str, exemplars: Sequence[str], read: Sequences, count: int
    ) -> list[list[Candidate]]:
        """Tries the exemplar's structure, the source's own, and some between that hold more of its words."""
        wanted = list(bundled_parser().parse(exemplars))
        own = inference.posterior(self.network, name, self.sources).mean
        drafts = self._drafts(bank, name, bank.near(self.sources, read, wanted), [self.codes[name], own])

        def compare(written: Written) -> dict[str, np.ndarray]:
            owners, forest, theirs = written.owners, Forest([*wanted, *written.trees]), outlines(read)
            pairs = zip(owners, outlines(written.read), strict=True)
            return {
                "tree_distance": forest.distances(owners, len(wanted) + np.arange(len(owners))),
                "opens_otherwise": np.array([own[:1] != theirs[owner][:1] for owner, own in pairs]),
            }

        return self._ranked(self._decoder, drafts, count, compare, TRANSFER_COSTS)

    def paraphrases(
        self, bank: Bank, name: str, template: str | None, among: np.ndarray | None, count: int
    ) -> list[list[Candidate]]:
        """`among` are the structures of the bank that fit the template."""
        drafts = self._drafts(bank, name, bank.varied(self.sources, _STRUCTURES, among), [self.codes[name]])
        drafts = replace(drafts, widths=np.maximum(drafts.widths, _PARAPHRASE_BEAM))

        def compare(written: Written) -> dict[str, np.ndarray]:
            pairs = zip(written.owners, written.texts, strict=True)
            scores = {"sameness": np.array([_sameness(self.texts[owner], text) for owner, text in pairs])}
            if template is not None:
                scores["off_template"] = ~np.array(
                    list(map(partial(fits, read_template(template)), written.trees)), bool
                )
            return scores

        return self._ranked(
            self._decoder, drafts, count, compare, PARAPHRASE_COSTS, repeat_source=template is not None
        )

    @property
    def _decoder(self) -> CopyDecoder:
        assert isinstance(self.network.decoder, CopyDecoder)  # only such a model has a bank
        return self.network.decoder

    @cached_property
    def _trees(self) -> list[Tree]:
        return list(bundled_parser().parse(self.texts))

    def _drafts(self, bank: Bank, name: str, chosen: list[list[int]], given: list[Tensor]) -> Drafts:
        """The subspace `name` takes each `given` code, each of the source rearranged, and each chosen one.

        The first given code and the rearrangements get a wide beam.
        """
        distinct, places = np.unique(np.concatenate(chosen), return_inverse=True)
        from_bank = inference.posterior(self.network, name, bank.structures.select(distinct)).mean[places]
        inputs, fitting = np.arange(len(chosen)), list(map(rearranged, self._trees))
        read = self._decoder.lexicon.encode_trees(chain.from_iterable(fitting))
        structures = torch.cat([*given, inference.posterior(self.network, name, read).mean, from_bank])
        several = [np.repeat(inputs, list(map(len, each))) for each in (fitting, chosen)]
        owners = np.concatenate([*[inputs] * len(given), *several])
        codes = {key: code[owners] for key, code in self.codes.items()} | {name: structures}
        widths = np.repeat(
            [_EXEMPLAR_BEAM, _BEAM, _EXEMPLAR_BEAM, _BEAM],
            [len(inputs), (len(given) - 1) * len(inputs), len(read), len(from_bank)],
        )
        return Drafts(owners, torch.cat(list(codes.values()), 1), widths)

    def _ranked(
        self,
        decoder: CopyDecoder,
        drafts: Drafts,
        count: int,
        compare: Comparison,
        costs: Mapping[str, float],
        repeat_source: bool = True,
    ) -> list[list[Candidate]]:
        written = self._write(drafts, count, repeat_source)
        owners = np.repeat(np.arange(len(written)), list(map(len, written)))
        texts = [text for own in written for text in own]
        trees = list(bundled_parser().parse(texts))
        read = decoder.lexicon.encode_trees(trees)
        judgements = judge(decoder, self.sources.select(owners), read)
        more, costs = compare(Written(owners, texts, trees, read)), weighted(costs, self.meaning_weight)
        faults = np.array(list(map(count_faults, [*self._trees, *trees])))
        more["grammar_faults"] = np.maximum(faults[len(written) :] - faults[owners], 0)

        best: list[dict[str, Candidate]] = [{} for _ in written]
        candidates = [
            judgement.candidate(text, {name: float(values[at]) for name, values in more.items()}, costs)
            for at, (text, judgement) in enumerate(zip(texts, judgements, strict=True))
        ]
        for at in np.argsort([-candidate.score for candidate in candidates], kind="stable"):
            best[owners[at]].setdefault(_wording(texts[at]), candidates[at])
        return [list(own.values())[:count] for own in best]

    def _write(self, drafts: Drafts, count: int, repeat_source: bool) -> list[list[str]]:
        """The beam widens for an input until it has `count` different wordings."""
        found: list[dict[str, None]] = [{} for _ in self.texts]
        widths = drafts.widths
        while widths.any():
            for width in np.unique(widths[widths > 0]).tolist():
                rows = np.flatnonzero(widths == width)
                owners = drafts.owners[rows]
                beams = self.writer.alternatives(drafts.codes[rows], self.sources.select(owners), width)
                for owner, beam in zip(owners, beams, strict=True):
                    source = None if repeat_source else _wording(self.texts[owner])
                    found[owner] |= {text: None for text, _ in beam if _wording(text) != source}
            lacking = np.array([len(set(map(_wording, own))) < count for own in found])
            widths = np.minimum(4 * widths, _WIDEST_BEAM) * (lacking[drafts.owners] & (widths < _WIDEST_BEAM))
        return [list(own) for own in found]


def _words(text: str) -> list[str]:
    return [word for word in split_words(text.lower()) if any(map(str.isalnum, word))]


def _wording(text: str) -> str:
    """Equal for texts that differ only in letter case, punctuation and articles."""
    return " ".join(word for word in _words(text) if word not in ARTICLES)


def _sameness(source: str, text: str) -> float:
    return Levenshtein.normalized_similarity(_wording(source).split(), _wording(text).split())


def _compared_by_words(source: str, text: str, score: float) -> Candidate:
    before, after, score = Counter(_words(source)), Counter(_words(text)), round(score, 3)
    dropped, added = list((before - after).elements()), list((after - before).elements())
    return Candidate(text, score, {"log_probability": score}, dropped, added)
