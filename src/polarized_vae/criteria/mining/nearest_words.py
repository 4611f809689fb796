"""Nearest neighbours by TF-IDF: what `overlap` falls back on where few sentences share whole phrases."""

import numpy as np
from scipy.sparse import csr_array, diags_array

from polarized_vae.criteria.mining.index_lists import IndexLists
from polarized_vae.criteria.mining.shortlist import Shortlist, min_hash_order

_ORDERS = 24
_WINDOW = 4
_PAIRS = 16_384  # at a time
_LEAST_COSINE = 0.1


def nearest_by_words(words: IndexLists, count: int, rng: np.random.Generator) -> Shortlist:
    """`words` holds each sentence's word ids."""
    has_word = csr_array((np.ones(len(words.indices)), words.indices.copy(), words.offsets.copy()))
    has_word.sum_duplicates()
    idf = np.log1p(len(words) / np.bincount(has_word.indices).clip(1))
    weighted = csr_array((idf[has_word.indices], has_word.indices, has_word.indptr))
    rows = csr_array(diags_array(weighted.power(2).sum(axis=1).clip(1e-12) ** -0.5) @ weighted)

    def distance(left: np.ndarray, right: np.ndarray) -> np.ndarray:
        parts = (slice(start, start + _PAIRS) for start in range(0, len(left), _PAIRS))
        return -np.concatenate([(rows[left[part]] * rows[right[part]]).sum(axis=1) for part in parts])

    # A word that only one sentence has would get the lowest hash, and match no other sentence.
    owners, members = words.members(np.arange(len(words)))
    shared = np.bincount(has_word.indices)[members] > 1
    features = IndexLists.from_pairs(owners[shared], members[shared], len(words))
    nearest = Shortlist(len(words), count, distance, reach=-_LEAST_COSINE)
    for _ in range(_ORDERS):
        nearest.scan(min_hash_order(features, idf**2, rng), _WINDOW)
    return nearest
