"""`overlap`: two sentences are alike if they share words and phrases, by BLEU."""

from collections.abc import Iterator

import numpy as np

from polarized_vae.cache import Arrays
from polarized_vae.criteria.bleu import Bleu
from polarized_vae.criteria.groups import positives_from_groups
from polarized_vae.criteria.index_lists import IndexLists
from polarized_vae.criteria.nearest_words import nearest_by_words
from polarized_vae.criteria.ngrams import ngrams_of
from polarized_vae.criteria.relation import PairTest
from polarized_vae.criteria.shortlist import Shortlist, min_hash_order
from polarized_vae.criteria.thresholds import ThresholdCriterion
from polarized_vae.criteria.words import word_ids
from polarized_vae.progress import progress
from polarized_vae.text.words import WORD_PATTERN

_ORDERS = 16
_WINDOW = 4
_ENOUGH = 0.5  # of examples with a positive
_FALLBACK_POSITIVES = 3  # in a sparse corpus, farther neighbours have little in common


class Overlap(ThresholdCriterion):
    usage = "overlap"
    version = 2
    text_only = True
    is_distance = False
    measure = "BLEU"

    def defaults(self) -> tuple[float, float]:
        return 20, 10

    def content(self) -> tuple[object, ...]:
        return (*super().content(), WORD_PATTERN)

    def search(self, variants: np.ndarray, rng: np.random.Generator) -> Arrays:
        words = word_ids(self.corpus.examples)
        bleu = Bleu(ngrams_of(words), words.counts)
        # A group is a sentence with its variants, and is searched for by its first member.
        firsts = np.unique(variants, return_index=True)[1]
        features = IndexLists.from_pairs(*words.members(firsts), len(firsts))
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
        # Variants can differ in their words ("ice-cream", "ice cream"), so each pair answers for itself.
        owners, members = positives.members(np.arange(len(words)))
        alike = bleu.paired(owners, members) >= self.alike
        positives = IndexLists.from_pairs(owners[alike], members[alike], len(words))
        by_bleu = np.count_nonzero(positives.counts)
        if self.settings.alike is None and by_bleu < _ENOUGH * len(words) and len(features.indices):
            nearest = nearest_by_words(features, min(limit, _FALLBACK_POSITIVES), rng)
            spares = positives_from_groups(
                variants,
                nearest.neighbours,
                nearest.distances,
                variants,
                min(limit, _FALLBACK_POSITIVES),
                rng,
            )
            positives = positives.or_else(spares)
        return {
            **positives.to_arrays("positives"),
            **words.to_arrays("words"),
            "by_bleu": np.array([by_bleu]),
        }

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
        if self._fell_back(found):
            yield (
                f"Only {found['by_bleu'][0] / len(self.corpus):.0%} of examples have another with a BLEU of "
                f"{self.alike:g} or more, so the rest take their nearest neighbours by TF-IDF. "
                "Set mining.alike to keep to BLEU."
            )

    def measured(self, found: Arrays) -> PairTest:
        words = IndexLists.from_arrays(found, "words")
        bleu = Bleu(ngrams_of(words), words.counts)
        return bleu.crossed
