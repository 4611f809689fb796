"""Sentences as sets of words, in which the commonest words count for little."""

import numpy as np

from polarized_vae.criteria.mining.index_lists import IndexLists
from polarized_vae.support.jit import njit

# The IDF of a word in 5% of sentences. Without a cap, one rare word outweighs the subject and the verb.
_MOST_WEIGHT = 3.0


class WordSets:
    def __init__(self, words: IndexLists) -> None:
        """`words` holds each sentence's distinct word ids, in rising order."""
        self.words, self._frequencies = words, np.bincount(words.indices)
        self.weights = np.log((len(words) + 1) / self._frequencies.clip(1)).clip(max=_MOST_WEIGHT)
        owners, members = words.members(np.arange(len(words)))
        self._norms = np.sqrt(np.bincount(owners, self.weights[members], len(words)).clip(1e-12))

    @classmethod
    def of(cls, sentences: IndexLists, chosen: np.ndarray) -> "WordSets":
        """From word ids in any order."""
        (owners, members), size = sentences.members(chosen), sentences.indices.max(initial=0) + 1
        return cls(IndexLists.from_pairs(*np.divmod(np.unique(owners * size + members), size), len(chosen)))

    def shared(self) -> IndexLists:
        """Each sentence's words that some other sentence has too."""
        owners, members = self.words.members(np.arange(len(self.words)))
        kept = self._frequencies[members] > 1
        return IndexLists.from_pairs(owners[kept], members[kept], len(self.words))

    def cosines(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """The weight that `left[i]` and `right[i]` share, over the geometric mean of their weights."""
        common = _common_weight(self.words.offsets, self.words.indices, self.weights, left, right)
        return common / (self._norms[left] * self._norms[right])


@njit()
def _common_weight(
    offsets: np.ndarray, words: np.ndarray, weights: np.ndarray, left: np.ndarray, right: np.ndarray
) -> np.ndarray:
    common = np.zeros(len(left))
    for pair in range(len(left)):
        a, b = left[pair], right[pair]
        i, j = offsets[a], offsets[b]
        while i < offsets[a + 1] and j < offsets[b + 1]:
            ours, theirs = words[i], words[j]
            common[pair] += weights[ours] * (ours == theirs)
            i += ours <= theirs
            j += ours >= theirs
    return common
