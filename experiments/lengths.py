"""Pairs of sentences that differ in length, and whether outputs follow their exemplars'."""

from collections.abc import Sequence

import numpy as np

from experiments.commands import SEED

LEAST_GAP = 3  # words


def lengths(texts: Sequence[str]) -> np.ndarray:
    """Counted between spaces, and so not by the model's own tokenizer."""
    return np.array([len(text.split()) for text in texts])


def exemplars_for(texts: Sequence[str], least_gap: int) -> list[str]:
    """For each text, another of them at random, among those that differ from it by `least_gap` words."""
    rng, counts = np.random.default_rng(SEED), lengths(texts)
    others = (
        np.flatnonzero((abs(counts - count) >= least_gap) & (np.arange(len(texts)) != at))
        for at, count in enumerate(counts)
    )
    return [texts[rng.choice(among)] for among in others]


def length_scores(texts: Sequence[str], exemplars: Sequence[str], outputs: Sequence[str]) -> dict[str, float]:
    """Over the pairs that differ by `LEAST_GAP` or more. Shares are in percent."""
    own, wanted, got = map(lengths, (texts, exemplars, outputs))
    counted = abs(own - wanted) >= LEAST_GAP
    return {
        "pairs": int(counted.sum()),
        "nearer_the_exemplar": 100 * float((abs(got - wanted) < abs(got - own))[counted].mean()),
        "within_a_word": 100 * float((abs(got - wanted) <= 1)[counted].mean()),
    }
