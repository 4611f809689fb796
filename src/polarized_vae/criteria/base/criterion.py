"""What a criterion has to provide."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import ClassVar

import numpy as np

from polarized_vae.config import MiningConfig
from polarized_vae.criteria.mining.grades import Grades
from polarized_vae.criteria.mining.relation import PairTest
from polarized_vae.data import Corpus
from polarized_vae.support.cache import Arrays


class Criterion(ABC):
    version: ClassVar[int] = 1  # raise it when `search` changes, so that cached results are not reused
    usage: ClassVar[str]  # NAME, NAME:ARG, or NAME[:ARG] if the argument may be left out
    text_only: ClassVar[bool] = False

    def __init__(self, corpus: Corpus, settings: MiningConfig, argument: str = "") -> None:
        self.corpus, self.settings, self.argument = corpus, settings, argument

    def check(self) -> None:
        """Refuses, quickly, what `search` could not work with."""
        return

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

    def distance(self, found: Arrays) -> PairTest:
        """How unlike pairs are, as finely as the criterion can tell; NaN where it cannot."""
        return self.apart(found)

    def negatives_are_scarce(self) -> bool:
        """Whether only the hard negatives are known, so that each batch has to fetch some."""
        return False

    def grades(self, found: Arrays) -> Grades | None:
        """Graded pairs, which the loss then also ranks."""
        return None

    def remarks(self, found: Arrays) -> Iterable[str]:
        """What the user should know about how the data was read."""
        return ()

    def cautions(self, found: Arrays) -> Iterable[str]:
        """As `remarks`, for what was left out or done in another way than asked."""
        return ()

    @abstractmethod
    def why_no_positives(self) -> str | None:
        """What is wrong and how to fix it; None if having no positives is fine."""

    def why_no_negatives(self) -> str:
        return "all the examples are alike. Add more varied data."
