"""Sequences as sets of hashed n-grams."""

import numpy as np

from polarized_vae.criteria.mining.index_lists import IndexLists
from polarized_vae.support.jit import njit

ORDERS = 4  # an n-gram's two lowest bits hold n - 1


def ngrams_of(sequences: IndexLists) -> IndexLists:
    """Each sequence's n-grams for n up to 4, sorted.

    A repeat within a sequence gets its own hash, so two lists intersect in BLEU's clipped count.
    """
    counts = np.maximum(sequences.counts[:, None] - np.arange(ORDERS), 0).sum(axis=1)
    offsets = np.concatenate([[0], np.cumsum(counts)])
    return IndexLists(offsets, _hash(sequences.offsets, sequences.indices, offsets))


@njit()
def _hash(starts: np.ndarray, symbols: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    hashes = np.empty(offsets[-1], np.int64)
    for item in range(len(starts) - 1):
        own, count = hashes[offsets[item] : offsets[item + 1]], 0
        for first in range(starts[item], starts[item + 1]):
            state = np.uint64(0)
            for order in range(min(ORDERS, starts[item + 1] - first)):
                state = (state + np.uint64(symbols[first + order] + 1)) * np.uint64(0x9E3779B97F4A7C15)
                state ^= state >> np.uint64(29)
                own[count] = np.int64(state >> np.uint64(4)) * ORDERS + order
                count += 1
        own.sort()
        for place in range(1, count):
            if own[place] <= own[place - 1]:
                own[place] = own[place - 1] + ORDERS
    return hashes
