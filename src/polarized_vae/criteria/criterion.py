"""What a criterion has to provide."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import ClassVar

import numpy as np

from polarized_vae.cache import Arrays
from polarized_vae.config import MiningConfig
from polarized_vae.criteria.relation import PairTest
from polarized_vae.data import Corpus
from polarized_vae.errors import InputError


class Criterion(ABC):
    version: ClassVar[int] = 1  # raise it when `search` changes, so that cached results are not reused
    usage: ClassVar[str]  # NAME, NAME:ARG, or NAME[:ARG] if the argument may be left out
    text_only: ClassVar[bool] = False

    def __init__(self, corpus: Corpus, settings: MiningConfig, argument: str = "") -> None:
        self.corpus, self.settings, self.argument = corpus, settings, argument

    def values(self) -> Sequence[str | float | None] | None:
        """Each example's label or number, if the criterion has such a thing. A model can be steered to it."""
        return None

    def content(self) -> tuple[object, ...]:
        """What `search` reads besides the examples and the settings. It goes into the cache key."""
        return ()

    @abstractmethod
    def search(self, variants: np.ndarray, rng: np.random.Generator) -> Arrays:
        """The slow, cached step: the lists "positives", perhaps "hard_negatives", and what `apart` needs.

        Examples with equal `variants` must not be each other's positives.
        """

    @abstractmethod
    def apart(self, found: Arrays) -> PairTest:
        """The test for negatives, given what `search` found. It runs in every training step."""

    def remarks(self, found: Arrays) -> Iterable[str]:
        """What the user should know about how the data was read."""
        return ()

    @abstractmethod
    def why_no_positives(self) -> str | None:
        """The cause and the mend; None if having no positives is fine."""

    def why_no_negatives(self) -> str:
        return "all the examples are alike. Add more varied data."


class ThresholdCriterion(Criterion):
    """A criterion with a measure: pairs are alike on one side of a gap in it, and unlike on the other."""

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

    def content(self) -> tuple[object, ...]:
        return (self.alike,)  # which may be a default, and so is not among the settings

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
