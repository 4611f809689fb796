"""Writing many candidates for each input, and ranking them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple, cast

import numpy as np
import torch
from rapidfuzz.distance import Levenshtein
from torch import Tensor

from polarized_vae.candidate import Candidate
from polarized_vae.model import inference
from polarized_vae.syntax.distance import Forest
from polarized_vae.syntax.faults import count_faults
from polarized_vae.syntax.rearranging import rearranged
from polarized_vae.syntax.templates import fits, read_template
from polarized_vae.syntax.token_features import ARTICLES
from polarized_vae.syntax.tree import Tree
from polarized_vae.text.copying.bank import Bank
from polarized_vae.text.copying.outlines import outlines
from polarized_vae.text.copying.scoring import PARAPHRASE_COSTS, TRANSFER_COSTS, score_outputs, weighted
from polarized_vae.text.decoding import WIDEST_BEAM
from polarized_vae.text.lexicon import ParsedSequences, parse_once
from polarized_vae.text.ranking import DIGITS, CandidatePool, plain_words
from polarized_vae.text.word_level import RankingJob

_BEAM, _PARAPHRASE_BEAM, _EXEMPLAR_BEAM = 2, 4, 8
_STRUCTURES = 24  # tried for a paraphrase


class Written(NamedTuple):
    """Candidates, not yet ranked."""

    owners: np.ndarray  # the input of each
    texts: list[str]
    read: ParsedSequences


Comparison = Callable[[Written], dict[str, np.ndarray]]  # more scores, by name


@dataclass(frozen=True)
class BeamSearches:
    """The beam searches to run. One input has several, each from other codes."""

    owners: np.ndarray  # [searches] the input
    codes: Tensor  # [searches, latent]
    widths: np.ndarray  # [searches] of the beam


class Rewriter:
    def __init__(self, job: RankingJob) -> None:
        self.job, self.network, self.texts, self.codes = job, job.network, job.texts, job.codes
        self.sources = cast(ParsedSequences, job.sources)

    def from_codes(self) -> list[list[Candidate]]:
        """Decodes the codes as they are, for a model with no bank."""
        inputs = np.arange(len(self.texts))
        searches = BeamSearches(inputs, inference.joined(self.codes), np.full_like(inputs, _EXEMPLAR_BEAM))
        return self._ranked(searches, lambda _: {}, TRANSFER_COSTS)

    def towards(self, bank: Bank, name: str) -> list[list[Candidate]]:
        """Tries the exemplar's structure, the source's own, and some between that hold more of its words."""
        exemplars = cast(ParsedSequences, self.job.inputs[name])
        own = inference.posterior(self.network, name, self.sources).mean
        near = bank.near(self.sources, exemplars, exemplars.trees)
        strength, starts = self.job.strengths.get(name, 1.0), cast(ParsedSequences, self.job.own)

        def compare(written: Written) -> dict[str, np.ndarray]:
            owners, trees = written.owners, written.read.trees
            distances = _tree_distances(exemplars.trees, owners, trees)
            if strength < 1:  # from the tree that lies that share of the way
                way = _tree_distances(starts.trees, np.arange(len(starts)), exemplars.trees)[owners]
                moved = _tree_distances(starts.trees, owners, trees)
                distances = np.maximum(distances - (1 - strength) * way, moved - strength * way)
            theirs = outlines(exemplars if strength >= 0.5 else starts)
            pairs = zip(owners, outlines(written.read), strict=True)
            return {
                "tree_distance": distances,
                "opens_otherwise": np.array([own[:1] != theirs[owner][:1] for owner, own in pairs]),
            }

        gains = {"tree_distance": max(strength, 1), "opens_otherwise": abs(2 * strength - 1)}
        costs = {score: cost * gains.get(score, 1) for score, cost in TRANSFER_COSTS.items()}
        return self._ranked(self._searches(bank, name, near, [self.codes[name], own]), compare, costs)

    def paraphrases(
        self, bank: Bank, name: str, template: str | None, among: np.ndarray | None
    ) -> list[list[Candidate]]:
        """`among` are the structures of the bank that fit the template."""
        varied = bank.varied(self.sources, _STRUCTURES, among)
        searches = self._searches(bank, name, varied, [self.codes[name]])
        searches = replace(searches, widths=np.maximum(searches.widths, _PARAPHRASE_BEAM))

        def compare(written: Written) -> dict[str, np.ndarray]:
            pairs = zip(written.owners, written.texts, strict=True)
            scores = {"sameness": np.array([_sameness(self.texts[owner], text) for owner, text in pairs])}
            if template is not None:
                wanted = read_template(template)
                scores["off_template"] = np.array([not fits(wanted, tree) for tree in written.read.trees])
            return scores

        return self._ranked(searches, compare, PARAPHRASE_COSTS, repeat_source=template is not None)

    def _searches(self, bank: Bank, name: str, chosen: list[list[int]], given: list[Tensor]) -> BeamSearches:
        """Codes for the subspace `name`: the `given` ones, then those of the source's rearranged trees,
        then those of the structures `chosen` from the bank.

        The first given code and the rearrangements get a wide beam.
        """
        distinct, places = np.unique(np.concatenate(chosen), return_inverse=True)
        from_bank = inference.posterior(self.network, name, bank.structures.select(distinct)).mean[places]
        inputs, fitting = np.arange(len(chosen)), list(map(rearranged, self.sources.trees))
        read = self.network.decoder.lexicon.encode_trees(chain.from_iterable(fitting))
        structures = torch.cat([*given, inference.posterior(self.network, name, read).mean, from_bank])
        several = [np.repeat(inputs, list(map(len, each))) for each in (fitting, chosen)]
        owners = np.concatenate([*[inputs] * len(given), *several])
        codes = {key: code[owners] for key, code in self.codes.items()} | {name: structures}
        widths = np.repeat(
            [_EXEMPLAR_BEAM, _BEAM, _EXEMPLAR_BEAM, _BEAM],
            [len(inputs), (len(given) - 1) * len(inputs), len(read), len(from_bank)],
        )
        return BeamSearches(owners, inference.joined(codes), widths)

    def _ranked(
        self,
        searches: BeamSearches,
        compare: Comparison,
        costs: Mapping[str, float],
        repeat_source: bool = True,
    ) -> list[list[Candidate]]:
        written, decoder = self._write(searches, repeat_source), self.network.decoder
        if not any(written):
            return [[] for _ in written]
        owners = np.repeat(np.arange(len(written)), list(map(len, written)))
        texts = [text for own in written for text in own]
        read = decoder.lexicon.encode_trees(
            parse_once(texts, zip(self.texts, self.sources.trees, strict=True))
        )
        scores, changes = score_outputs(decoder, self.sources.select(owners), read)
        scores |= compare(Written(owners, texts, read))
        faults = np.array(list(map(count_faults, [*self.sources.trees, *read.trees])))
        scores["grammar_faults"] = np.maximum(faults[len(written) :] - faults[owners], 0)

        pool = CandidatePool(len(written), owners, texts, scores, changes)
        # Rounded first, so that the order of writing breaks a tie, whatever the noise of the batch.
        totals = pool.totals(weighted(costs, self.job.meaning_weight)).round(DIGITS)
        return pool.best(totals, self.job.count, self.job.allowed, key=_wording)

    def _write(self, searches: BeamSearches, repeat_source: bool) -> list[list[str]]:
        """The beam widens for an input until it has enough different wordings."""
        found: list[dict[str, None]] = [{} for _ in self.texts]
        widths = searches.widths
        while widths.any():
            for width in np.unique(widths[widths > 0]).tolist():
                rows = np.flatnonzero(widths == width)
                owners = searches.owners[rows]
                beams = self.job.writer.alternatives(searches.codes[rows], self.sources.select(owners), width)
                for owner, beam in zip(owners, beams, strict=True):
                    source = None if repeat_source else _wording(self.texts[owner])
                    found[owner] |= {text: None for text, _ in beam if _wording(text) != source}
            lacking = np.array([len(set(map(_wording, own))) < self.job.count for own in found])
            widths = np.minimum(4 * widths, WIDEST_BEAM) * (lacking[searches.owners] & (widths < WIDEST_BEAM))
        return [list(own) for own in found]


def _tree_distances(targets: list[Tree], owners: np.ndarray, trees: list[Tree]) -> np.ndarray:
    """From each of `trees` to the target of its owner."""
    return Forest([*targets, *trees]).distances(owners, len(targets) + np.arange(len(owners)))


def _wording(text: str) -> str:
    """Equal for texts that differ only in letter case, punctuation and articles."""
    return " ".join(word for word in plain_words(text) if word not in ARTICLES)


def _sameness(source: str, text: str) -> float:
    return Levenshtein.normalized_similarity(_wording(source).split(), _wording(text).split())
