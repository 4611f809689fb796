"""`none`: for a subspace that takes whatever the others leave."""

import numpy as np

from polarized_vae.criteria.base.criterion import Criterion
from polarized_vae.criteria.mining.index_lists import IndexLists
from polarized_vae.criteria.mining.relation import PairTest
from polarized_vae.support.cache import Arrays


class Unconstrained(Criterion):
    usage = "none"

    def search(self, variants: np.ndarray, rng: np.random.Generator) -> Arrays:
        return IndexLists.empty(len(self.corpus)).to_arrays("positives")

    def apart(self, found: Arrays) -> PairTest:
        return lambda anchors, candidates: np.zeros((len(anchors), len(candidates)), bool)

    def why_no_positives(self) -> None:
        return None
