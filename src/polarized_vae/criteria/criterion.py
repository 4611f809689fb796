"""What a criterion has to provide."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from polarized_vae.cache import Arrays
from polarized_vae.config import MiningConfig
from polarized_vae.criteria.relation import PairTest
from polarized_vae.data import Corpus
from polarized_vae.errors import InputError


class Criterion(ABC):
    version: ClassVar[int] = 1  # raise it when `search` changes, so that cached results are not reused
    takes_argument: ClassVar[bool] = False  # the ARG of NAME:ARG

    def __init__(self, corpus: Corpus, settings: MiningConfig, argument: str | None = None) -> None:
        self.corpus, self.settings, self.argument = corpus, settings, argument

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

    @abstractmethod
    def why_no_positives(self) -> str | None:
        """The cause and the mend; None if having no positives is fine."""

    def why_no_negatives(self) -> str:
        return "all the examples are alike. Add more varied data."


class ThresholdCriterion(Criterion):
    """A criterion with a measure: pairs are alike on one side of a gap in it, and unlike on the other."""

    default_alike: ClassVar[float]
    default_unlike: ClassVar[float]
    measure: ClassVar[str]  # for messages

    def __init__(self, corpus: Corpus, settings: MiningConfig, argument: str | None = None) -> None:
        super().__init__(corpus, settings, argument)
        self.alike = self.default_alike if settings.alike is None else settings.alike
        self.unlike = self.default_unlike if settings.unlike is None else settings.unlike
        self._is_distance = self.default_alike < self.default_unlike
        if not (self.alike < self.unlike if self._is_distance else self.alike > self.unlike):
            raise InputError(
                f"For {self.measure}, mining.alike ({self.alike:g}) must be "
                f"{'below' if self._is_distance else 'above'} mining.unlike ({self.unlike:g}). Set both."
            )

    def content(self) -> tuple[object, ...]:
        return (self.alike,)  # which may be a default, and so is not among the settings

    def why_no_positives(self) -> str:
        side, change = ("less", "Raise") if self._is_distance else ("more", "Lower")
        return (
            f"no two examples were found with a {self.measure} of {self.alike:g} or {side}. "
            f"{change} the subspace's mining.alike, or add data."
        )

    def why_no_negatives(self) -> str:
        side, change = ("more", "Lower") if self._is_distance else ("less", "Raise")
        return (
            f"no two examples were found with a {self.measure} of {self.unlike:g} or {side}. "
            f"{change} the subspace's mining.unlike, or add more varied data."
        )
