"""What the criteria made of listed pairs share."""

from abc import abstractmethod
from typing import NamedTuple

import numpy as np

from polarized_vae.criteria.base.criterion import Criterion
from polarized_vae.criteria.mining.index_lists import IndexLists
from polarized_vae.criteria.mining.relation import PairTest
from polarized_vae.support.cache import Arrays


class Links(NamedTuple):
    left: np.ndarray  # [pairs] indices of examples
    right: np.ndarray  # [pairs]
    alike: np.ndarray  # [pairs] bool
    unlike: np.ndarray  # [pairs] bool


class LinkedCriterion(Criterion):
    """Pairs listed as alike are positives. The rest are negatives, unless they share a positive."""

    @abstractmethod
    def links(self) -> Links: ...

    def check(self) -> None:
        self.links()

    def content(self) -> tuple[object, ...]:
        return self.links()

    def search(self, variants: np.ndarray, rng: np.random.Generator) -> Arrays:
        size, links = len(self.corpus), self.links()

        def both_ways(chosen: np.ndarray) -> np.ndarray:
            """The distinct chosen pairs, each as one number."""
            chosen = chosen & (variants[links.left] != variants[links.right])
            left, right = links.left[chosen], links.right[chosen]
            return np.unique(np.concatenate([left * size + right, right * size + left]))

        def lists(pairs: np.ndarray) -> IndexLists:
            return IndexLists.from_pairs(pairs // size, pairs % size, size)

        alike = both_ways(links.alike)
        unlike = np.setdiff1d(both_ways(links.unlike), alike, assume_unique=True)
        selves = np.arange(size) * (size + 1)
        # Links beyond the limit are not drawn as positives, but they still rule out negatives.
        owners, members = lists(rng.permutation(alike)).members(np.arange(size))
        kept = np.arange(len(owners)) - np.searchsorted(owners, owners) < self.settings.positives
        return {
            **IndexLists.from_pairs(owners[kept], members[kept], size).to_arrays("positives"),
            **lists(unlike).to_arrays("hard_negatives"),
            **lists(np.concatenate([selves, alike])).to_arrays("related"),
        }

    def apart(self, found: Arrays) -> PairTest:
        # Each list holds its owner too, so lists meet for an alike pair and for two that share a positive.
        related = IndexLists.from_arrays(found, "related")
        listed = IndexLists.from_arrays(found, "hard_negatives")
        return lambda anchors, candidates: (
            ~related.intersect(anchors, candidates) | listed.contains(anchors, candidates)
        )

    def why_no_negatives(self) -> str:
        return "every two examples are an alike pair or share one. Add unrelated pairs."
