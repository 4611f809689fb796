"""A respect in which examples differ, as numbers that their vectors may covary with."""

from typing import Any, NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from polarized_vae.arrays.erasers import shrunk_covariance

_SHRINKAGE = 0.3
_SIGNIFICANT = 3  # standard errors of a correlation
_WEAKEST = 0.1  # correlation


class Concept(NamedTuple):
    rows: np.ndarray  # [known] the examples for which it is known
    targets: Any  # [known, width], dense or sparse

    @classmethod
    def of_classes(cls, classes: np.ndarray) -> Self:
        """`classes` [examples] count from 0, with -1 for none."""
        rows = np.flatnonzero(classes >= 0)
        shape = (len(rows), classes.max(initial=0) + 1)
        return cls(rows, csr_array((np.ones(len(rows)), (np.arange(len(rows)), classes[rows])), shape))

    @classmethod
    def of_numbers(cls, numbers: np.ndarray) -> Self:
        """`numbers` [examples] are NaN where unknown."""
        rows = np.flatnonzero(~np.isnan(numbers))
        known = numbers[rows, None]
        return cls(rows, (known - known.mean()) / (known.std() or 1) if len(rows) else known)

    @classmethod
    def of_pairs(cls, vectors: np.ndarray, left: np.ndarray, right: np.ndarray, limit: int) -> Self:
        """What alike examples share: up to `limit` canonical variates of an example and its positive.

        As many are kept as hold up on examples that were not used to find them.
        """
        centred = vectors - vectors.mean(0)
        whitening = _inverse_root(shrunk_covariance(centred, _SHRINKAGE))

        def links(kept: np.ndarray) -> csr_array:
            ends = np.r_[left[kept], right[kept]], np.r_[right[kept], left[kept]]
            return csr_array((np.ones(len(ends[0])), ends), (len(vectors),) * 2)

        def variates(linked: csr_array) -> np.ndarray:
            shared = whitening @ centred.T @ (linked @ centred) @ whitening
            return centred @ whitening @ np.linalg.eigh(shared)[1][:, ::-1][:, :limit]

        in_half = np.random.default_rng(0).random(len(vectors)) < 0.5
        trial = variates(links(in_half[left] & in_half[right]))
        unseen = links(~in_half[left] & ~in_half[right])
        counts = unseen.sum(1)
        correlations = (trial * (unseen @ trial)).sum(0) / (counts @ trial**2 + 1e-12)
        error = np.sqrt(2 / (np.count_nonzero(counts) or 1))
        width = np.count_nonzero(correlations > max(_WEAKEST, _SIGNIFICANT * error))

        linked = links(np.ones(len(left), bool))
        rows = np.flatnonzero(counts := linked.sum(1))
        return cls(rows, (linked @ variates(linked)[:, :width])[rows] / counts[rows, None])

    def covariance(self, vectors: np.ndarray) -> np.ndarray:
        """[width, size] between the targets and `vectors` [examples, size]."""
        if not len(self.rows):
            return np.zeros((self.targets.shape[1], vectors.shape[1]))
        known = vectors[self.rows]
        return self.targets.T @ (known - known.mean(0)) / len(known)


def _inverse_root(covariance: np.ndarray) -> np.ndarray:
    variances, axes = np.linalg.eigh(covariance)
    return axes / np.sqrt(variances) @ axes.T
