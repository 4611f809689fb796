"""`overlap`: two sentences are alike if they share words and phrases, by BLEU."""

import math
from collections.abc import Iterator

import numpy as np

from polarized_vae.criteria.base.thresholds import ThresholdCriterion, quantile
from polarized_vae.criteria.mining.bleu import Bleu
from polarized_vae.criteria.mining.groups import positives_from_groups
from polarized_vae.criteria.mining.index_lists import IndexLists
from polarized_vae.criteria.mining.nearest_words import nearest_by_words
from polarized_vae.criteria.mining.ngrams import ngrams_of
from polarized_vae.criteria.mining.relation import PairTest
from polarized_vae.criteria.mining.shortlist import Shortlist, min_hash_order
from polarized_vae.criteria.mining.words import word_ids
from polarized_vae.support.cache import Arrays
from polarized_vae.support.progress import progress
from polarized_vae.syntax.words import WORD_PATTERN

_ALIKE, _UNLIKE = 20, 10
_PROBES = 128
_ENOUGH_NEGATIVES = 0.1  # of random pairs
_ORDERS = 16
_WINDOW = 4
_ENOUGH_POSITIVES = 0.5  # of examples with a positive
_FALLBACK_POSITIVES = 3  # in a sparse corpus, farther neighbours have little in common


class Overlap(ThresholdCriterion):
    usage = "overlap"
    version = 2
    text_only = True
    is_distance = False
    measure = "BLEU"

    def defaults(self) -> tuple[float, float]:
        """Higher where nearly all sentences share a phrase, as when they are made from a template."""
        if self.settings.alike is not None or self.settings.unlike is not None:
            return _ALIKE, _UNLIKE
        probes = np.random.default_rng(0).permutation(len(self.corpus))[:_PROBES]
        words = word_ids([self.corpus.examples[probe] for probe in probes])
        seen = Bleu(ngrams_of(words), words.counts).paired(*np.triu_indices(len(probes), 1))
        if np.count_nonzero(seen <= _UNLIKE) >= _ENOUGH_NEGATIVES * len(seen):
            return _ALIKE, _UNLIKE
        unlike = max(_UNLIKE, math.ceil(quantile(seen[seen < seen.max() - 1], 0.5, _UNLIKE)))
        return max(_ALIKE, unlike + 0.01), unlike

    def content(self) -> tuple[object, ...]:
        return (*super().content(), WORD_PATTERN)

    def search(self, variants: np.ndarray, rng: np.random.Generator) -> Arrays:
        words = word_ids(self.corpus.examples)
        positives = self._by_bleu(words, variants, rng)
        by_bleu = np.count_nonzero(positives.counts)
        if self.settings.alike is None and by_bleu < _ENOUGH_POSITIVES * len(words) and len(words.indices):
            limit = min(self.settings.positives, _FALLBACK_POSITIVES)
            nearest = nearest_by_words(_groups(words, variants)[1], limit, rng)
            spares = positives_from_groups(
                variants, nearest.neighbours, nearest.distances, variants, limit, rng
            )
            positives = positives.or_else(spares)
        return {
            **positives.to_arrays("positives"),
            **words.to_arrays("words"),
            "by_bleu": np.array([by_bleu]),
        }

    def _by_bleu(self, words: IndexLists, variants: np.ndarray, rng: np.random.Generator) -> IndexLists:
        bleu = Bleu(ngrams_of(words), words.counts)
        firsts, features = _groups(words, variants)
        # Rare words weigh most, so candidates share content rather than a stock opening.
        weights = np.log1p(len(words) / np.bincount(words.indices)) ** 2

        def distance(left: np.ndarray, right: np.ndarray) -> np.ndarray:
            return -bleu.paired(firsts[left], firsts[right])

        limit = min(self.settings.positives, len(firsts))
        nearest = Shortlist(len(firsts), limit, distance, reach=-self.alike)
        with progress("Mining overlap", _ORDERS) as advance:
            for _ in range(_ORDERS):
                nearest.scan(min_hash_order(features, weights, rng), _WINDOW)
                advance(1)
        positives = positives_from_groups(
            variants, nearest.neighbours, nearest.distances, variants, limit, rng
        )
        # Variants can differ in their words ("ice-cream", "ice cream"), so each pair is checked again.
        owners, members = positives.members(np.arange(len(words)))
        alike = bleu.paired(owners, members) >= self.alike
        return IndexLists.from_pairs(owners[alike], members[alike], len(words))

    def _fell_back(self, found: Arrays) -> bool:
        return np.count_nonzero(IndexLists.from_arrays(found, "positives").counts) > found["by_bleu"][0]

    def apart(self, found: Arrays) -> PairTest:
        low, positives = super().apart(found), IndexLists.from_arrays(found, "positives")
        if not self._fell_back(found):
            return low
        # A nearest neighbour may have a low BLEU, and need not be mutual.
        return lambda anchors, candidates: (
            low(anchors, candidates) & ~positives.contains(candidates, anchors).T
        )

    def remarks(self, found: Arrays) -> Iterator[str]:
        if self.settings.unlike is None and self.unlike != _UNLIKE:
            yield f"Nearly all examples share phrases, so negatives have a BLEU of up to {self.unlike:g}."
        if self._fell_back(found):
            yield (
                f"Only {found['by_bleu'][0] / len(self.corpus):.0%} of examples have another with a BLEU of "
                f"{self.alike:g} or more, so the rest take their nearest neighbours by TF-IDF. "
                "Set mining.alike to keep to BLEU."
            )

    def measured(self, found: Arrays) -> PairTest:
        words = IndexLists.from_arrays(found, "words")
        return Bleu(ngrams_of(words), words.counts).crossed


def _groups(words: IndexLists, variants: np.ndarray) -> tuple[np.ndarray, IndexLists]:
    """A sentence and its variants are searched for by the first of them: its index, and its words."""
    firsts = np.unique(variants, return_index=True)[1]
    return firsts, IndexLists.from_pairs(*words.members(firsts), len(firsts))
