"""Oversampling rare constructions, such as the passive, in training."""

import numpy as np

from polarized_vae.model.sampling import AnchorSampler
from polarized_vae.text.copying.outlines import outlines
from polarized_vae.text.sequences import Sequences

_OPENING = 4  # roles: enough to reach the agent of a passive

# A construction's examples are repeated until they are this share of an epoch, within a limit.
_FAIR_SHARE, _MOST_REPEATS = 0.025, 8
_FEWEST_REPEATED = 100  # a rarer construction is mostly the parser's mistake


def constructions(sentences: Sequences) -> np.ndarray:
    """[sentences] a number, equal for sentences whose first roles come in the same order."""
    numbers: dict[tuple[int, ...], int] = {}
    openings = (outline[:_OPENING] for outline in outlines(sentences))
    return np.array([numbers.setdefault(opening, len(numbers)) for opening in openings], np.int64)


class BalancedSampler(AnchorSampler):
    """Also drops a positive of `subspace` that has another construction than its anchor."""

    def __init__(self, sentences: Sequences, subspace: str) -> None:
        self._kinds, self._subspace = constructions(sentences), subspace
        counts = np.bincount(self._kinds)[self._kinds]
        fair = np.clip((_FAIR_SHARE * len(counts) / counts).round(), 1, _MOST_REPEATS).astype(np.int64)
        super().__init__(np.repeat(np.arange(len(counts)), np.where(counts < _FEWEST_REPEATED, 1, fair)))

    def usable_positives(self, subspace: str, anchors: np.ndarray, positives: np.ndarray) -> np.ndarray:
        if subspace != self._subspace:
            return positives
        return np.where(self._kinds[positives] == self._kinds[anchors], positives, -1)
