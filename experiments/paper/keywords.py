"""Positives that share rare words but not their length, and so not their tree. This is not the paper's."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array, diags_array

from polarized_vae.criteria import IndexLists, Relation
from polarized_vae.criteria.mining.groups import positives_from_groups
from polarized_vae.criteria.mining.shortlist import Shortlist, min_hash_order
from polarized_vae.criteria.mining.words import word_ids
from polarized_vae.data import Corpus

LEAST_COSINE, LEAST_GAP = 0.3, 4  # by IDF; in words
_POSITIVES, _ORDERS, _WINDOW = 8, 16, 4


def with_keyword_positives(overlap: Relation, corpus: Corpus) -> Relation:
    """The negatives stay those of `overlap`."""
    words, variants, rng = word_ids(corpus.examples), overlap.variants, np.random.default_rng(0)
    firsts = np.unique(variants, return_index=True)[1]
    owners, members = words.members(firsts)
    features = IndexLists.from_pairs(owners, members, len(firsts))
    idf = np.log1p(len(words) / np.bincount(words.indices))
    has_word = csr_array((np.ones(len(owners)), (owners, members)), (len(firsts), len(idf))).sign()
    weighted = has_word @ diags_array(idf)
    vectors = csr_array(diags_array(weighted.power(2).sum(axis=1).clip(1e-12) ** -0.5) @ weighted)

    def distance(left: np.ndarray, right: np.ndarray) -> np.ndarray:
        differ = abs(features.counts[left] - features.counts[right]) >= LEAST_GAP
        return np.where(differ, -(vectors[left] * vectors[right]).sum(axis=1), np.inf)

    nearest = Shortlist(len(firsts), _POSITIVES, distance, reach=-LEAST_COSINE)
    for _ in range(_ORDERS):
        nearest.scan(min_hash_order(features, idf**2, rng), _WINDOW)
    positives = positives_from_groups(
        variants, nearest.neighbours, nearest.distances, variants, _POSITIVES, rng
    )
    return replace(overlap, positives=positives)
