"""`length`: two sentences are alike if they have about as many words."""

import numpy as np

from polarized_vae.cache import Arrays
from polarized_vae.criteria.criterion import ThresholdCriterion
from polarized_vae.criteria.groups import positives_from_groups
from polarized_vae.criteria.relation import PairTest
from polarized_vae.criteria.words import words_of


class Length(ThresholdCriterion):
    default_alike = 1
    default_unlike = 4
    measure = "difference in words"

    def search(self, variants: np.ndarray, rng: np.random.Generator) -> Arrays:
        lengths = np.array([len(words) for words in words_of(self.corpus.examples)], np.int32)
        distinct, groups = np.unique(lengths, return_inverse=True)
        reach = self.settings.positives
        neighbours = np.arange(len(distinct))[:, None] + np.arange(-reach, reach + 1)
        gaps = np.abs(distinct.take(neighbours, mode="clip") - distinct[:, None])
        neighbours[(neighbours < 0) | (neighbours >= len(distinct)) | (gaps > self.alike)] = -1
        positives = positives_from_groups(groups, neighbours, gaps, variants, self.settings.positives, rng)
        return {"lengths": lengths, **positives.to_arrays("positives")}

    def apart(self, found: Arrays) -> PairTest:
        lengths = found["lengths"]
        return lambda anchors, candidates: np.abs(lengths[anchors, None] - lengths[candidates]) >= self.unlike
