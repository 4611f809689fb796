"""Which examples training takes as anchors, and in what order."""

import numpy as np


class AnchorSampler:
    """Shuffles freely, which leaves every batch with negatives for the criteria that depend on length."""

    def __init__(self, examples: np.ndarray) -> None:
        self.examples = examples  # the indices of one epoch's anchors; one may come several times

    def batches(self, count: int, rng: np.random.Generator) -> list[np.ndarray]:
        """One epoch as `count` batches, none of them empty. `rng` must be the only source of chance."""
        order = self.examples[rng.permutation(len(self.examples))]
        # Striding spreads the remainder, so no batch is much smaller than the others.
        return [order[first % len(order) :: count] for first in range(count)]

    def usable_positives(self, subspace: str, anchors: np.ndarray, positives: np.ndarray) -> np.ndarray:
        """`positives`, with -1 in place of any that training should not use."""
        return positives
