"""Criteria with a measure: pairs are alike on one side of a gap in it, and unlike on the other."""

from abc import abstractmethod
from functools import cached_property
from typing import ClassVar

import numpy as np

from polarized_vae.criteria.base.criterion import Criterion
from polarized_vae.criteria.mining.relation import PairTest
from polarized_vae.support.cache import Arrays
from polarized_vae.support.errors import InputError


class Thresholds(Criterion):
    is_distance: ClassVar[bool]  # whether the measure is small for alike pairs
    measure: ClassVar[str]  # for messages

    @abstractmethod
    def defaults(self) -> tuple[float, float]:
        """`alike` and `unlike`, where the settings give none."""

    @cached_property
    def _thresholds(self) -> tuple[float, float]:
        alike, unlike = self.defaults()
        alike = alike if self.settings.alike is None else self.settings.alike
        unlike = unlike if self.settings.unlike is None else self.settings.unlike
        if not (alike < unlike if self.is_distance else alike > unlike):
            raise InputError(
                f"For {self.measure}, mining.alike ({alike:g}) must be "
                f"{'below' if self.is_distance else 'above'} mining.unlike ({unlike:g}). Set both."
            )
        return alike, unlike

    @property
    def alike(self) -> float:
        return self._thresholds[0]

    @property
    def unlike(self) -> float:
        return self._thresholds[1]

    def why_no_positives(self) -> str:
        side, change = ("less", "Raise") if self.is_distance else ("more", "Lower")
        return (
            f"no two examples were found with a {self.measure} of {self.alike:g} or {side}. "
            f"{change} the subspace's mining.alike, or add data."
        )

    def why_no_negatives(self) -> str:
        side, change = ("more", "Lower") if self.is_distance else ("less", "Raise")
        return (
            f"no two examples were found with a {self.measure} of {self.unlike:g} or {side}. "
            f"{change} the subspace's mining.unlike, or add more varied data."
        )


class ThresholdCriterion(Thresholds):
    """One whose measure can be taken of any two examples."""

    @abstractmethod
    def measured(self, found: Arrays) -> PairTest:
        """The measure, given what `search` found. NaN makes a pair neither alike nor unlike."""

    def content(self) -> tuple[object, ...]:
        return (self.alike,)  # which may be a default, and so is not among the settings

    def distance(self, found: Arrays) -> PairTest:
        measured = self.measured(found)
        return measured if self.is_distance else lambda anchors, candidates: -measured(anchors, candidates)

    def apart(self, found: Arrays) -> PairTest:
        distance, least = self.distance(found), self.unlike if self.is_distance else -self.unlike
        return lambda anchors, candidates: distance(anchors, candidates) >= least


def quantile(values: np.ndarray, share: float, otherwise: float) -> float:
    """One of the values, or `otherwise` if there are none."""
    return float(np.quantile(values, share, method="lower") if len(values) else otherwise)
