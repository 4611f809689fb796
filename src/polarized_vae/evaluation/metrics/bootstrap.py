"""The paired bootstrap, on statistics that add up over pairs."""

from collections.abc import Mapping

import numpy as np

CONFIDENCE = 0.95
RESAMPLES = 1000
_WEIGHTS_AT_ONCE = 4_000_000


def resampled_sums(statistics: Mapping[str, np.ndarray], resamples: int, seed: int) -> dict[str, np.ndarray]:
    """Each statistic [pairs, ...] summed over the same resamples of the pairs: [resamples, ...]."""
    count = len(next(iter(statistics.values())))
    rng = np.random.default_rng(seed)
    block = max(1, _WEIGHTS_AT_ONCE // count)
    sums: dict[str, list[np.ndarray]] = {name: [] for name in statistics}
    for start in range(0, resamples, block):
        times_drawn = rng.multinomial(count, np.full(count, 1 / count), min(block, resamples - start))
        for name, values in statistics.items():
            sums[name].append(times_drawn.astype(float) @ values)
    return {name: np.concatenate(blocks) for name, blocks in sums.items()}


def interval(scores: np.ndarray) -> list[float]:
    """The percentile interval of a score's resampled values."""
    tail = (1 - CONFIDENCE) / 2
    return np.quantile(scores, [tail, 1 - tail]).tolist()
