"""What mining hands to training: each example's positives, and a test for its negatives."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from polarized_vae.criteria.mining.grades import Grades
from polarized_vae.criteria.mining.index_lists import IndexLists

# anchors [A], candidates [B] -> [A, B]
PairTest = Callable[[np.ndarray, np.ndarray], np.ndarray]

_ANCHORS_PER_POOL = 64
_POOL_SIZE = 128
_POOLS = 16


@dataclass(frozen=True, eq=False)
class Relation:
    positives: IndexLists
    hard_negatives: IndexLists
    variants: np.ndarray  # [examples], equal for examples that differ only in case, spacing or punctuation
    apart: PairTest  # the criterion's own test, before the rules that all criteria share
    distance: PairTest  # the same, but graded where the criterion has a measure
    grades: Grades | None = None
    negatives_are_scarce: bool = False  # only `hard_negatives` are known
    remarks: tuple[str, ...] = ()  # for the user, on how the data was read
    cautions: tuple[str, ...] = ()  # the same, but shown as warnings

    def __len__(self) -> int:
        return len(self.positives)

    def unlike(self, anchors: np.ndarray, candidates: np.ndarray) -> np.ndarray:
        """[anchors, candidates]: whether the candidate is a valid negative of the anchor."""
        distinct = self.variants[anchors, None] != self.variants[candidates]
        return distinct & self.apart(anchors, candidates) & ~self.positives.contains(anchors, candidates)

    def draw_negatives(self, anchors: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
        """[anchors, count] valid negatives, drawn uniformly with replacement; -1 after 2,048 rejections."""
        drawn = np.full((len(anchors), count), -1)
        for start in range(0, len(anchors), _ANCHORS_PER_POOL):
            part = slice(start, start + _ANCHORS_PER_POOL)
            self._fill(drawn[part], anchors[part], rng)
        return drawn

    def _fill(self, drawn: np.ndarray, anchors: np.ndarray, rng: np.random.Generator) -> None:
        count = drawn.shape[1]
        for _ in range(_POOLS):
            filled = (drawn >= 0).sum(axis=1)
            waiting = np.flatnonzero(filled < count)
            if not len(waiting):
                return
            # Anchors share a pool of candidates, and each walks through it in an order of its own.
            pool = rng.integers(len(self), size=max(_POOL_SIZE, count))
            walks = rng.random((len(waiting), len(pool))).argsort(axis=1)
            valid = np.take_along_axis(self.unlike(anchors[waiting], pool), walks, axis=1)
            slots = filled[waiting, None] + valid.cumsum(axis=1) - 1
            rows, steps = np.nonzero(valid & (slots < count))
            drawn[waiting[rows], slots[rows, steps]] = pool[walks[rows, steps]]
