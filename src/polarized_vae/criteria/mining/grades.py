"""Pairs with a grade of likeness, for a loss that ranks them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polarized_vae.criteria.mining.index_lists import IndexLists
from polarized_vae.support.cache import Arrays


@dataclass(frozen=True, eq=False)
class Grades:
    partners: IndexLists
    values: np.ndarray  # one for each of `partners.indices`; higher is more alike

    @classmethod
    def of_pairs(cls, left: np.ndarray, right: np.ndarray, values: np.ndarray, size: int) -> "Grades":
        """Each pair in both directions."""
        owners, members = np.concatenate([left, right]), np.concatenate([right, left])
        places = IndexLists.from_pairs(owners, np.arange(len(owners)), size)
        return cls(IndexLists(places.offsets, members[places.indices]), np.tile(values, 2)[places.indices])

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Grades":
        return cls(IndexLists.from_arrays(arrays, "partners"), arrays["grades"])

    def to_arrays(self) -> Arrays:
        return {**self.partners.to_arrays("partners"), "grades": self.values}

    @cached_property
    def _places(self) -> IndexLists:
        return IndexLists(self.partners.offsets, np.arange(len(self.values)))

    def draw(
        self, anchors: np.ndarray, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The positions in `anchors` of those with a partner, one partner of each, and that pair's grade."""
        places = self._places.draw(anchors, rng)
        paired = np.flatnonzero(places >= 0)
        return paired, self.partners.indices[places[paired]], self.values[places[paired]]
