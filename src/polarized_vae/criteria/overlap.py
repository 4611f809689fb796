"""`overlap`: two sentences are alike if they share words and phrases, by BLEU."""

from array import array
from collections.abc import Sequence

import numpy as np

from polarized_vae.cache import Arrays
from polarized_vae.criteria.bleu import Bleu
from polarized_vae.criteria.criterion import ThresholdCriterion
from polarized_vae.criteria.groups import positives_from_groups
from polarized_vae.criteria.index_lists import IndexLists
from polarized_vae.criteria.ngrams import ngrams_of
from polarized_vae.criteria.relation import PairTest
from polarized_vae.criteria.shortlist import Shortlist, min_hash_order
from polarized_vae.criteria.words import words_of
from polarized_vae.progress import progress

_ORDERS = 16
_WINDOW = 4


class Overlap(ThresholdCriterion):
    usage = "overlap"
    text_only = True
    is_distance = False
    measure = "BLEU"

    def defaults(self) -> tuple[float, float]:
        return 20, 10

    def search(self, variants: np.ndarray, rng: np.random.Generator) -> Arrays:
        words = _word_ids(self.corpus.examples)
        bleu = Bleu(ngrams_of(words), words.counts)
        # A group is a sentence with its variants, and is searched for by its first member.
        firsts = np.unique(variants, return_index=True)[1]
        features = IndexLists.from_pairs(*words.members(firsts), len(firsts))
        # Rare words weigh most, so candidates share content rather than a stock opening.
        weights = np.log1p(len(words) / np.bincount(words.indices)) ** 2

        def distance(left: np.ndarray, right: np.ndarray) -> np.ndarray:
            return -bleu.paired(firsts[left], firsts[right])

        limit = min(self.settings.positives, len(firsts))
        nearest = Shortlist(len(firsts), limit, distance, reach=-self.alike)
        with progress("Mining overlap", _ORDERS) as advance:
            for _ in range(_ORDERS):
                nearest.scan(min_hash_order(features, weights, rng), _WINDOW)
                advance(1)
        positives = positives_from_groups(
            variants, nearest.neighbours, nearest.distances, variants, limit, rng
        )
        # Variants can differ in their words ("ice-cream", "ice cream"), so each pair answers for itself.
        owners, members = positives.members(np.arange(len(words)))
        alike = bleu.paired(owners, members) >= self.alike
        positives = IndexLists.from_pairs(owners[alike], members[alike], len(words))
        return {**positives.to_arrays("positives"), **words.to_arrays("words")}

    def apart(self, found: Arrays) -> PairTest:
        words = IndexLists.from_arrays(found, "words")
        bleu = Bleu(ngrams_of(words), words.counts)
        return lambda anchors, candidates: bleu.crossed(anchors, candidates) <= self.unlike


def _word_ids(sentences: Sequence[str]) -> IndexLists:
    vocabulary: dict[str, int] = {}
    ids, offsets = array("q"), array("q", [0])
    for words in words_of(sentences):
        ids.extend([vocabulary.setdefault(word, len(vocabulary)) for word in words])
        offsets.append(len(ids))
    return IndexLists(np.array(offsets), np.array(ids))
