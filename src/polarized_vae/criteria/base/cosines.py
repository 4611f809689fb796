"""Criteria that give each example a vector: the nearest by cosine are alike."""

from abc import abstractmethod
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from polarized_vae.criteria.base.thresholds import ThresholdCriterion, quantile
from polarized_vae.criteria.mining.groups import positives_from_groups
from polarized_vae.criteria.mining.relation import PairTest
from polarized_vae.criteria.mining.shortlist import Shortlist
from polarized_vae.support.cache import Arrays
from polarized_vae.support.progress import progress

_CELL = 4096  # vectors that are compared all with all
_PARTITIONS = 6
_ROWS = 512
_PROBES = 256


class CosineCriterion(ThresholdCriterion):
    is_distance = False
    measure = "cosine"

    @abstractmethod
    def vectors(self) -> np.ndarray:
        """[examples, size]"""

    @cached_property
    def directions(self) -> np.ndarray:
        vectors = self.vectors().astype(np.float32)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12)
        return vectors

    def defaults(self) -> tuple[float, float]:
        """Quantiles over random pairs, since one model's 0.8 is another's 0.1."""
        probes = self.directions[np.random.default_rng(0).permutation(len(self.corpus))[:_PROBES]]
        seen = (probes @ probes.T)[np.triu_indices(len(probes), 1)]
        alike, unlike = self.settings.alike, self.settings.unlike
        if alike is None:
            floor = quantile(seen, 0, 0) if unlike is None else unlike
            # The margin keeps equal vectors alike, however their product is rounded.
            alike = max(quantile(seen, 0.9, 0) - 1e-4, floor + 1e-4)
        return alike, min(quantile(seen, 0.75, 0), (alike + quantile(seen[seen < alike], 1, -2)) / 2)

    def search(self, variants: np.ndarray, rng: np.random.Generator) -> Arrays:
        firsts = np.unique(variants, return_index=True)[1]
        limit = min(self.settings.positives, len(firsts))
        nearest = nearest_by_cosine(self.directions[firsts], limit, self.alike, rng)
        chosen = positives_from_groups(variants, nearest.neighbours, nearest.distances, variants, limit, rng)
        return chosen.to_arrays("positives")

    def measured(self, found: Arrays) -> PairTest:
        directions = self.directions
        return lambda anchors, candidates: directions[anchors] @ directions[candidates].T

    def remarks(self, found: Arrays) -> Iterator[str]:
        yield f"Positives have a cosine of {self.alike:.2f} or more, and negatives {self.unlike:.2f} or less."


def nearest_by_cosine(
    directions: np.ndarray, count: int, least: float, rng: np.random.Generator
) -> Shortlist:
    """Exact for a few thousand. More are cut into cells, in several ways, and searched within each cell."""
    size = len(directions)
    nearest = Shortlist(
        size, count, lambda left, right: -(directions[left] * directions[right]).sum(1), -least
    )
    partitions = _PARTITIONS if size > _CELL * _PARTITIONS else 1
    with progress("Finding neighbours", partitions * size) as advance:
        for _ in range(partitions):
            for cell in _cells(directions, np.arange(size), rng) if partitions > 1 else [np.arange(size)]:
                _search_within(cell, directions[cell], nearest)
                advance(len(cell))
    return nearest


def _search_within(cell: np.ndarray, directions: np.ndarray, nearest: Shortlist) -> None:
    count = min(nearest.neighbours.shape[1], len(cell))
    for start in range(0, len(cell), _ROWS):
        distances = -(directions[start : start + _ROWS] @ directions.T)
        np.fill_diagonal(distances[:, start:], np.inf)
        columns = distances.argpartition(count - 1, axis=1)[:, :count]
        found = np.take_along_axis(distances, columns, axis=1)
        nearest.offer(cell[start : start + _ROWS].repeat(count), cell[columns].ravel(), found.ravel())


def _cells(directions: np.ndarray, members: np.ndarray, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Halves the members along the line between two of them, until few are left."""
    if len(members) <= _CELL:
        yield members
        return
    first, second = directions[rng.choice(members, 2, replace=False)]
    for half in np.array_split(members[(directions[members] @ (first - second)).argsort()], 2):
        yield from _cells(directions, half, rng)
