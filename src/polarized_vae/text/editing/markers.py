"""Attribute markers: the words that reveal a sentence's label (after Li et al. 2018)."""

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from polarized_vae.text.sequences import BOUNDARY, UNKNOWN, Sequences

_ID_BITS = 20  # a vocabulary has at most a million words
_MOST_FEATURES = 2**15
_PRIOR_COUNT = 2.0
_LEAST_EVIDENCE = 0.3  # nats
_PAIR_EXCESS, _PAIR_DISCOUNT = 0.7, 0.6
_USUAL_STRONGEST, _MOST_GAIN = 5.0, 1.7  # the evidence of the strongest marker, given much data
_NUMBER_BANDS = 3  # low, middle and high


class AttributeMarkers(nn.Module):
    """For words and pairs of words: the class that each indicates, and how strongly.

    Evidence is the log of how much commoner it is in that class than in the rest, less a standard error.
    """

    keys: Tensor
    evidence: Tensor
    classes: Tensor

    def __init__(self, values: tuple[str, ...] | tuple[float, ...], vocabulary_size: int) -> None:
        super().__init__()
        self.class_of_value = np.arange(len(values))
        if not isinstance(values[0], str):
            self.class_of_value = np.linspace(0, _NUMBER_BANDS - 1, len(values)).round().astype(np.int64)
        capacity = min(_MOST_FEATURES, 4 * vocabulary_size)
        self.register_buffer("keys", torch.full((capacity,), -1))
        self.register_buffer("evidence", torch.zeros(capacity))
        self.register_buffer("classes", torch.zeros(capacity, dtype=torch.int32))

    def fit(self, sentences: Sequences, values: np.ndarray) -> None:
        """`values` has the number of each sentence's value, or -1."""
        sentences, classes = sentences.select(values >= 0), self.class_of_value[values[values >= 0]]
        rows = np.repeat(np.arange(len(sentences)), sentences.lengths)
        steps = np.arange(len(rows)) - (sentences.lengths.cumsum() - sentences.lengths)[rows]
        words = sentences.ids[sentences.starts[rows] + steps]
        pairs = _pair_keys(np.where(steps > 0, np.roll(words, 1), BOUNDARY), words)
        keys, features = np.unique(np.concatenate([words, pairs]), return_inverse=True)
        counts = sparse.csr_array((np.ones(len(features)), (features, np.tile(classes[rows], 2))))
        shares = counts.sum(0) / counts.sum()
        best = counts.multiply(1 / np.maximum(shares, 1e-12)).tocsr().argmax(1)
        share, within = shares[best], counts[np.arange(len(keys)), best]
        outside = counts.sum(1) - within + _PRIOR_COUNT * (1 - share) + 1e-9
        within = within + _PRIOR_COUNT * share
        odds = np.log(within / outside * (1 - share + 1e-9) / share)
        evidence = (odds - np.sqrt(1 / within + 1 / np.maximum(outside, 1))) * (keys != UNKNOWN)

        telling = np.where(evidence >= _LEAST_EVIDENCE, evidence * within, 0)
        kept = np.sort(np.argsort(-telling, kind="stable")[: min(len(self.keys), np.count_nonzero(telling))])
        padding = (len(self.keys) - len(kept), 0)
        self.keys.copy_(torch.from_numpy(np.pad(keys[kept], padding, constant_values=-1)))
        self.evidence.copy_(torch.from_numpy(np.pad(evidence[kept], padding)))
        self.classes.copy_(torch.from_numpy(np.pad(best[kept], padding)))

    def against(self, sentences: Sequences, values: np.ndarray) -> np.ndarray:
        """[sentences, words] each word's evidence against the value that `values` gives its sentence.

        A value of -1 gives no evidence. A small corpus gives only weak evidence, so it is scaled up.
        """
        evidence, classes = self._weigh(sentences)
        gain = np.clip(_USUAL_STRONGEST / max(float(self.evidence.max()), _LEAST_EVIDENCE), 1, _MOST_GAIN)
        opposed = (classes != self.class_of_value[values][:, None]) & (values >= 0)[:, None]
        return gain * (evidence * opposed).max(0)

    def supporting(self, sentences: Sequences) -> np.ndarray:
        """[sentences, words] each word's evidence for the class that its sentence indicates most strongly."""
        evidence, classes = self._weigh(sentences)
        totals = (evidence[:, :, :, None] * (classes[:, :, :, None] == classes[0][:, None])).sum((0, 2))
        leading = np.take_along_axis(classes[0], totals.argmax(1)[:, None], 1)
        return (evidence * (classes == leading)).max(0)

    def _weigh(self, sentences: Sequences) -> tuple[np.ndarray, np.ndarray]:
        """Evidence and classes [3, sentences, words]: of a word alone, and paired leftward and rightward."""
        places, real = sentences.places()
        words = sentences.ids[places]
        before = np.pad(words, ((0, 0), (1, 0)), constant_values=BOUNDARY)[:, :-1]
        (alone, own), (paired, joint) = self._look_up(words), self._look_up(_pair_keys(before, words))
        # A pair counts only where it says more than its words do: "not good", but not "was great".
        earlier, earlier_class = (np.pad(part, ((0, 0), (1, 0)))[:, :-1] for part in (alone, own))
        explained = np.maximum(alone * (own == joint), earlier * (earlier_class == joint))
        paired = _PAIR_DISCOUNT * paired * (paired - explained >= _PAIR_EXCESS) * real
        later, later_class = (np.pad(part, ((0, 0), (0, 1)))[:, 1:] for part in (paired, joint))
        return np.stack([alone * real, paired, later]), np.stack([own, joint, later_class])

    def _look_up(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        known, evidence, classes = (part.cpu().numpy() for part in (self.keys, self.evidence, self.classes))
        at = np.searchsorted(known, keys).clip(max=len(known) - 1)
        return evidence[at] * (known[at] == keys), classes[at]


def _pair_keys(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return (first + 1) << _ID_BITS | second
