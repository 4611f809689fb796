"""Examples with several labels each."""

import numpy as np
from scipy import sparse

from polarized_vae.criteria.mining.index_lists import IndexLists

_ELEMENTS = 2**22  # of the largest [sets, sets] block


def nearest_sets(labels: IndexLists, count: int) -> tuple[np.ndarray, np.ndarray]:
    """For each set of labels, up to `count` that share one, or -1, and their Jaccard distances."""
    size, count = len(labels), min(count, len(labels))
    shape = size, labels.indices.max(initial=0) + 1
    members = sparse.csr_array((np.ones(len(labels.indices)), labels.indices, labels.offsets), shape)
    nearest, distances = np.empty((size, count), np.int64), np.empty((size, count))
    step = max(1, _ELEMENTS // size)
    for start in range(0, size, step):
        rows = slice(start, start + step)
        shared = (members[rows] @ members.T).toarray()
        apart = 1 - shared / np.maximum(labels.counts[rows, None] + labels.counts - shared, 1)
        nearest[rows] = apart.argpartition(count - 1, axis=1)[:, :count]
        distances[rows] = np.take_along_axis(apart, nearest[rows], axis=1)
    return np.where(distances < 1, nearest, -1), distances
