"""`keywords`: two sentences are alike if they share their content words, though one is much longer.

The nearest sentences by BLEU also share their tree, so `overlap` teaches a code the sentence's shape.
"""

import numpy as np

from polarized_vae.criteria.base.thresholds import ThresholdCriterion
from polarized_vae.criteria.mining.groups import positives_from_groups
from polarized_vae.criteria.mining.index_lists import IndexLists
from polarized_vae.criteria.mining.relation import PairTest
from polarized_vae.criteria.mining.shortlist import Shortlist, min_hash_order
from polarized_vae.criteria.mining.word_sets import WordSets
from polarized_vae.criteria.mining.words import word_ids
from polarized_vae.support.cache import Arrays
from polarized_vae.support.progress import progress
from polarized_vae.syntax.words import WORD_PATTERN

_LENGTH_RATIO = 1.7
_ORDERS = 24
_WINDOW = 4


class Keywords(ThresholdCriterion):
    usage = "keywords"
    text_only = True
    is_distance = False
    measure = "word cosine"

    def defaults(self) -> tuple[float, float]:
        return 0.5, 0.4

    def content(self) -> tuple[object, ...]:
        return (*super().content(), WORD_PATTERN)

    def search(self, variants: np.ndarray, rng: np.random.Generator) -> Arrays:
        words = word_ids(self.corpus.examples)
        firsts = np.unique(variants, return_index=True)[1]  # each stands for its variants
        sets, lengths = WordSets.of(words, firsts), words.counts[firsts]

        def distance(left: np.ndarray, right: np.ndarray) -> np.ndarray:
            ours, theirs = lengths[left], lengths[right]
            differ = np.maximum(ours, theirs) >= _LENGTH_RATIO * np.minimum(ours, theirs)
            distances = np.full(len(left), np.inf)
            distances[differ] = -sets.cosines(left[differ], right[differ])
            return distances

        limit, features = min(self.settings.positives, len(firsts)), sets.shared()
        nearest = Shortlist(len(firsts), limit, distance, reach=-self.alike)
        with progress("Mining keywords", _ORDERS) as advance:
            for _ in range(_ORDERS):
                nearest.scan(min_hash_order(features, sets.weights**2, rng), _WINDOW)
                advance(1)
        positives = positives_from_groups(
            variants, nearest.neighbours, nearest.distances, variants, limit, rng
        )
        return {**positives.to_arrays("positives"), **sets.words.to_arrays("words")}

    def measured(self, found: Arrays) -> PairTest:
        sets, variants = WordSets(IndexLists.from_arrays(found, "words")), found["variants"]

        def crossed(anchors: np.ndarray, candidates: np.ndarray) -> np.ndarray:
            left, right = np.meshgrid(variants[anchors], variants[candidates], indexing="ij")
            return sets.cosines(left.ravel(), right.ravel()).reshape(left.shape)

        return crossed

    def why_no_positives(self) -> str:
        return (
            f"no two examples were found with a {self.measure} of {self.alike:g} or more, of which one has "
            f"{_LENGTH_RATIO} times as many words as the other. Lower the subspace's mining.alike and "
            "mining.unlike, or use the criterion 'overlap'."
        )
