"""Principal component analysis, for pictures of a subspace."""

import numpy as np


def two_components(codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The codes on their first two principal components [examples, 2], and each one's share of the variance.

    Unlike scikit-learn's, it takes a single example, a single dimension and constant codes.
    """
    centred = np.pad(codes - codes.mean(axis=0), ((0, 0), (0, 1)))  # so that one dimension still has two
    variances, directions = np.linalg.eigh(centred.T @ centred)
    largest = [-1, -2]
    return centred @ directions[:, largest], np.abs(variances[largest]) / max(variances.sum(), 1e-12)
