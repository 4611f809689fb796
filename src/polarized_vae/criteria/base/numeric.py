"""What `length` and `value` share: each example has a number, and near numbers are alike."""

from abc import abstractmethod
from functools import cached_property

import numpy as np

from polarized_vae.criteria.base.thresholds import ThresholdCriterion
from polarized_vae.criteria.mining.groups import positives_from_groups
from polarized_vae.criteria.mining.relation import PairTest
from polarized_vae.support.cache import Arrays

_DIGITS = 14


def gaps(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Absolute differences, rounded so that 0.3 - 0.2 equals 0.2 - 0.1."""
    largest = np.maximum(np.maximum(np.abs(left), np.abs(right)), 1e-200)
    scale = 10.0 ** np.ceil(_DIGITS - 1 - np.log10(largest))
    return np.asarray(np.rint(np.abs(left - right) * scale) / scale)


class NumericCriterion(ThresholdCriterion):
    version = 2
    is_distance = True

    @abstractmethod
    def values(self) -> list[float | None]: ...

    @cached_property
    def numbers(self) -> np.ndarray:
        """[examples], NaN for none."""
        return np.array(self.values(), np.float64)

    def search(self, variants: np.ndarray, rng: np.random.Generator) -> Arrays:
        distinct, groups = np.unique(self.numbers, return_inverse=True)
        reach = self.settings.positives
        neighbours = np.arange(len(distinct))[:, None] + np.arange(-reach, reach + 1)
        apart = gaps(distinct.take(neighbours, mode="clip"), distinct[:, None])
        neighbours[(neighbours < 0) | (neighbours >= len(distinct)) | ~(apart <= self.alike)] = -1
        positives = positives_from_groups(groups, neighbours, apart, variants, self.settings.positives, rng)
        return {"numbers": self.numbers, **positives.to_arrays("positives")}

    def measured(self, found: Arrays) -> PairTest:
        numbers = found["numbers"]
        return lambda anchors, candidates: gaps(numbers[anchors, None], numbers[candidates])
