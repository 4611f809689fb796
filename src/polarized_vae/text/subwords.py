"""An encoder that reads spelling, so that a word which training never saw still counts."""

import unicodedata
import zlib
from functools import lru_cache
from itertools import chain

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn
from torch.nn.functional import embedding, embedding_bag

from polarized_vae.config import EncoderConfig
from polarized_vae.support.devices import on
from polarized_vae.support.typography import straight
from polarized_vae.text.sequences import Sequences

# A stored model depends on these, and on the hash.
_ORDERS = (3,)
_WEIGHTS = 1 << 17
_VECTORS = 1 << 13  # few, since Adam visits every one in every step
_LONGEST_WORD = 64  # characters that give n-grams; the word as a whole tells the rest apart

_CHUNK = 8192


class SubwordEncoder(nn.Module):
    """Blind to order: a weighted sum of vectors for hashed words and their character n-grams.

    The weights start from IDF and the vectors at random, so cosines start near those of TF-IDF.
    """

    def __init__(self, config: EncoderConfig, vocabulary_size: int, hash_unknown: bool = False) -> None:
        super().__init__()
        self.vectors = nn.Parameter(torch.randn(_VECTORS, config.embedding_size))
        self.log_weights = nn.Parameter(torch.zeros(_WEIGHTS, 1))
        self.norm = nn.LayerNorm(config.embedding_size)
        self.output_size = config.embedding_size

    @torch.no_grad()
    def adapt_to(self, sentences: Sequences) -> None:
        """Sets each weight to its feature's inverse document frequency."""
        holders = np.zeros(_WEIGHTS)
        for part in np.array_split(np.arange(len(sentences)), -(-len(sentences) // _CHUNK)):
            words, word_offsets, hashes, hash_offsets = _spelt(sentences.select(part))
            has_word = csr_array((np.ones(len(words)), words, word_offsets))
            shape = (len(hash_offsets) - 1, _WEIGHTS)
            has_feature = csr_array((np.ones(len(hashes)), hashes % _WEIGHTS, hash_offsets), shape)
            holders += np.bincount((has_word @ has_feature).indices, minlength=_WEIGHTS)
        idf = 1 + np.log((1 + len(sentences)) / (1 + holders))
        self.log_weights[:, 0] = torch.from_numpy(np.log(idf))

    def forward(self, sentences: Sequences) -> Tensor:
        words, word_offsets, hashes, hash_offsets = (
            on(self.vectors.device, part) for part in _spelt(sentences)
        )
        # Features that share a vector take it with either sign, so they do not look alike on average.
        signs = 1 - 2 * (hashes >> 31)
        weights = embedding(hashes % _WEIGHTS, self.log_weights)[:, 0].exp() * signs
        distinct = _sums(self.vectors, (hashes >> 17) % _VECTORS, hash_offsets, weights)
        return self.norm(_sums(distinct, words, word_offsets))


@lru_cache(maxsize=1 << 16)
def features_of(word: str) -> tuple[int, ...]:
    """32-bit hashes of the word and of its character n-grams, in any letter case."""
    marked = f"<{unicodedata.normalize('NFC', straight(word)).casefold()}>"
    starts = range(min(len(marked), _LONGEST_WORD))
    ngrams = [marked[start : start + n] for n in _ORDERS for start in starts if start + n <= len(marked)]
    return tuple(zlib.crc32(feature.encode()) for feature in dict.fromkeys([marked, *ngrams]))


def _spelt(sentences: Sequences) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each sentence's words and each distinct word's hashes, both as members and offsets."""
    places, real = sentences.places()
    distinct: dict[str, int] = {}
    words = [
        distinct.setdefault(word, len(distinct)) for word in sentences.token_features["word"][places[real]]
    ]
    features = [features_of(word) for word in distinct]
    return (
        np.array(words, np.int64),
        np.concatenate([[0], sentences.lengths.cumsum()]),
        np.fromiter(chain.from_iterable(features), np.int64),
        np.cumsum([0, *map(len, features)]),
    )


def _sums(table: Tensor, rows: Tensor, offsets: Tensor, weights: Tensor | None = None) -> Tensor:
    return embedding_bag(
        rows, table, offsets, mode="sum", per_sample_weights=weights, include_last_offset=True
    )
