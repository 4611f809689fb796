"""Words as `length` and `overlap` count them."""

import unicodedata
from array import array
from collections.abc import Iterator, Sequence

import numpy as np
import regex

from polarized_vae.criteria.mining.index_lists import IndexLists
from polarized_vae.support.progress import progress
from polarized_vae.syntax.words import split_words

_CHUNK = 4096
_MARKS = regex.compile(r"\p{P}+")


def words_of(sentences: Sequence[str]) -> Iterator[list[str]]:
    """Each sentence's words in lower case, without punctuation marks."""
    pieces: dict[str, list[str]] = {}  # splitting is slow, and what stands between spaces mostly recurs
    with progress("Splitting words", len(sentences)) as advance:
        for start in range(0, len(sentences), _CHUNK):
            for sentence in sentences[start : start + _CHUNK]:
                words = []
                for piece in unicodedata.normalize("NFC", sentence).lower().split():
                    if piece not in pieces:
                        pieces[piece] = [word for word in split_words(piece) if not _MARKS.fullmatch(word)]
                    words += pieces[piece]
                yield words
            advance(_CHUNK)


def word_ids(sentences: Sequence[str]) -> IndexLists:
    vocabulary: dict[str, int] = {}
    ids, offsets = array("q"), array("q", [0])
    for words in words_of(sentences):
        ids.extend([vocabulary.setdefault(word, len(vocabulary)) for word in words])
        offsets.append(len(ids))
    return IndexLists(np.array(offsets), np.array(ids))
