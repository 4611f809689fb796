"""Symmetric sentence BLEU: sacreBLEU's smoothed sentence score, averaged over both directions."""

from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np

from polarized_vae.criteria.mining.index_lists import IndexLists
from polarized_vae.criteria.mining.ngrams import ORDERS
from polarized_vae.support.jit import njit

_PAIRS_PER_TASK = 8192


class Bleu:
    """Scores from 0 to 100 between sentences, given their n-grams and their lengths in words."""

    def __init__(self, ngrams: IndexLists, lengths: np.ndarray) -> None:
        self._ngrams, self._lengths = ngrams, lengths

    def paired(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """The score of `left[i]` with `right[i]`."""

        def score(start: int) -> np.ndarray:
            task = slice(start, start + _PAIRS_PER_TASK)
            return _paired(self._ngrams.offsets, self._ngrams.indices, self._lengths, left[task], right[task])

        with ThreadPoolExecutor(numba.config.NUMBA_NUM_THREADS) as pool:
            return np.concatenate(list(pool.map(score, range(0, max(len(left), 1), _PAIRS_PER_TASK))))

    def crossed(self, anchors: np.ndarray, candidates: np.ndarray) -> np.ndarray:
        """[anchors, candidates] scores."""
        matches = _join(
            *self._ngrams.members(anchors), *self._ngrams.members(candidates), len(anchors), len(candidates)
        )
        return _score_all(matches, self._lengths[anchors], self._lengths[candidates])


@njit(inline="always")
def _one_way(matches: tuple[int, int, int, int], length: int, reference_length: int) -> float:
    product, missed, orders = 1.0, 1.0, min(length, ORDERS)
    for order in range(orders):
        if matches[order]:
            product *= matches[order] / (length - order)
        else:
            missed *= 2
            product /= missed * (length - order)
    mean = np.sqrt(np.sqrt(product)) if orders == ORDERS else product ** (1 / orders)
    return mean * np.exp(1 - reference_length / length) if length < reference_length else mean


@njit(inline="always")
def _score(matches: tuple[int, int, int, int], length_a: int, length_b: int) -> float:
    if not matches[0]:
        return 0.0
    return 50 * (_one_way(matches, length_a, length_b) + _one_way(matches, length_b, length_a))


@njit(nogil=True)
def _paired(
    offsets: np.ndarray, ngrams: np.ndarray, lengths: np.ndarray, left: np.ndarray, right: np.ndarray
) -> np.ndarray:
    scores, found = np.empty(len(left)), np.zeros(ORDERS, np.int32)
    for pair in range(len(left)):
        a, b = left[pair], right[pair]
        i, j = offsets[a], offsets[b]
        found[:] = 0
        while i < offsets[a + 1] and j < offsets[b + 1]:
            ours, theirs = ngrams[i], ngrams[j]
            found[ours & 3] += ours == theirs
            i += ours <= theirs
            j += ours >= theirs
        scores[pair] = _score((found[0], found[1], found[2], found[3]), lengths[a], lengths[b])
    return scores


@njit()
def _join(
    rows: np.ndarray, ours: np.ndarray, columns: np.ndarray, theirs: np.ndarray, height: int, width: int
) -> np.ndarray:
    """[height, width, orders] counts of shared n-grams, through a chained hash table of `theirs`."""
    mask = (1 << int(np.log2(len(theirs) + 1) + 2)) - 1
    heads, links = np.full(mask + 1, -1, np.int32), np.empty(len(theirs), np.int32)
    for entry in range(len(theirs)):
        bucket = (theirs[entry] >> 2) & mask
        links[entry], heads[bucket] = heads[bucket], entry
    matches = np.zeros((height, width, ORDERS), np.int32)
    for index in range(len(ours)):
        entry = heads[(ours[index] >> 2) & mask]
        while entry >= 0:
            matches[rows[index], columns[entry], ours[index] & 3] += theirs[entry] == ours[index]
            entry = links[entry]
    return matches


@njit()
def _score_all(matches: np.ndarray, row_lengths: np.ndarray, column_lengths: np.ndarray) -> np.ndarray:
    scores = np.empty(matches.shape[:2])
    for i in range(len(row_lengths)):
        for j in range(len(column_lengths)):
            found = (matches[i, j, 0], matches[i, j, 1], matches[i, j, 2], matches[i, j, 3])
            scores[i, j] = _score(found, row_lengths[i], column_lengths[j])
    return scores
