"""Nearest neighbours with bounded work per item: compare only those that some order puts side by side."""

from collections.abc import Callable

import numpy as np

from polarized_vae.criteria.mining.index_lists import IndexLists
from polarized_vae.support.jit import njit

PairDistance = Callable[[np.ndarray, np.ndarray], np.ndarray]  # left [N], right [N] -> [N]


class Shortlist:
    """For each item, the nearest others seen so far that are no farther than `reach`, nearest first."""

    def __init__(self, size: int, width: int, distance: PairDistance, reach: float) -> None:
        self.neighbours = np.full((size, width), -1)
        self.distances = np.full((size, width), np.inf)
        self._distance, self._reach = distance, reach

    def scan(self, order: np.ndarray, window: int) -> None:
        """Compare each item with the `window` items on each side of it in `order`."""
        for gap in range(1, min(window + 1, len(order))):
            self._compare(order[:-gap], order[gap:])

    def refine(self, depth: int) -> None:
        """Compare each item with the `depth` nearest neighbours of its `depth` nearest neighbours."""
        nearest = self.neighbours[:, :depth].copy()
        for via in nearest.T:
            items = np.flatnonzero(via >= 0)
            for others in nearest[via[items]].T:
                known = (self.neighbours[items] == others[:, None]).any(axis=1)
                new = (others >= 0) & (others != items) & ~known
                if new.any():
                    self._compare(items[new], others[new])

    def _compare(self, left: np.ndarray, right: np.ndarray) -> None:
        self.offer(left, right, self._distance(left, right))

    def offer(self, left: np.ndarray, right: np.ndarray, distances: np.ndarray) -> None:
        """Consider pairs whose distances are known."""
        distances = distances.astype(np.float64)
        near = distances <= self._reach
        _insert(self.neighbours, self.distances, left[near], right[near], distances[near])
        _insert(self.neighbours, self.distances, right[near], left[near], distances[near])


def min_hash_order(features: IndexLists, weights: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A random order in which items that share much of their features' weight tend to be side by side.

    This is weighted MinHash: items are sorted by the three features that have their lowest hashes. Unlike
    hash buckets, this adapts to the data: the more crowded a region, the more neighbours agree on.
    """
    times = rng.exponential(size=len(weights)) / weights
    winners = _winners(features.offsets, features.indices, times)
    shuffled = rng.permutation(len(features))
    return shuffled[np.lexsort(winners[shuffled].T[::-1])]


@njit()
def _winners(offsets: np.ndarray, features: np.ndarray, times: np.ndarray) -> np.ndarray:
    winners = np.full((len(offsets) - 1, 3), np.inf)
    for item in range(len(winners)):
        first = second = third = np.inf
        for feature in features[offsets[item] : offsets[item + 1]]:
            time = times[feature]
            if time < first:
                first, second, third = time, first, second
            elif first < time < second:
                second, third = time, second
            elif second < time < third:
                third = time
        winners[item, 0], winners[item, 1], winners[item, 2] = first, second, third
    return winners


@njit()
def _insert(
    neighbours: np.ndarray, distances: np.ndarray, items: np.ndarray, others: np.ndarray, offers: np.ndarray
) -> None:
    for index in range(len(items)):
        item, other, offer = items[index], others[index], offers[index]
        slot = neighbours.shape[1] - 1
        if offer >= distances[item, slot] or other in neighbours[item]:
            continue
        while slot and distances[item, slot - 1] > offer:
            neighbours[item, slot] = neighbours[item, slot - 1]
            distances[item, slot] = distances[item, slot - 1]
            slot -= 1
        neighbours[item, slot], distances[item, slot] = other, offer
