"""A vocabulary that keeps every word as typed, known or not, so that it can be copied."""

import zlib
from array import array
from collections.abc import Sequence

import numpy as np

from polarized_vae.support.typography import straight
from polarized_vae.syntax.words import join_words, looks_tokenized, spaces_before, split_words
from polarized_vae.text.sequences import Sequences
from polarized_vae.text.vocabulary import Vocabulary


class Verbatim(Vocabulary):
    """Its `Sequences` have these features of each word:

    `word`: as typed. `key`: equal for equal words, known or not. `mark`: whether it is punctuation.
    `space`: whether one stands before it.
    """

    def encode(self, texts: Sequence[str]) -> Sequences:
        index: dict[str, int] = {}
        pieces: dict[str, list[int]] = {}  # splitting is slow, and what stands between spaces mostly recurs
        words, spaced, ends = array("q"), array("q"), array("q")
        # A last word that belongs to no sentence gives padding something to point at, even if all are blank.
        for text in (*texts, "."):
            for piece in text.split():
                if piece not in pieces:
                    pieces[piece] = [index.setdefault(word, len(index)) for word in split_words(f"{piece} ")]
                spaced.append(len(words))
                words.extend(pieces[piece])
            ends.append(len(words))
        at, bounds = np.array(words), np.array([0, *ends[:-1]])
        token_features = {
            "word": np.array(list(index), object)[at],
            "key": np.array([zlib.crc32(straight(word).casefold().encode()) for word in index])[at],
            "mark": np.array([not any(map(str.isalnum, word)) for word in index])[at],
            "space": np.bincount(spaced, minlength=len(at)) > 0,
        }
        return Sequences(
            np.array(list(map(self.id_of, index)))[at], bounds[:-1], np.diff(bounds), token_features
        )

    def spell(self, tokens: Sequence[int], source: Sequences, places: np.ndarray) -> str:
        """Tokens as text. Token `len(self) + i` copies the word at `places[i]` of the sentence `source`.

        The output is spaced, and starts, as its source does.
        """
        own = range(source.starts[0], source.starts[0] + source.lengths[0])
        if not own:
            return self.decode(tokens)
        typed, space = source.token_features["word"], source.token_features["space"]
        origins = [places[token - len(self)] if token >= len(self) else -1 for token in tokens]
        words = [
            self.written(token) if origin < 0 else typed[origin]
            for token, origin in zip(tokens, origins, strict=True)
        ]
        if typed[own[0]][0].isupper() and words:
            if own[0] in origins[1:] and self.written(source.ids[own[0]]) == typed[own[0]].lower():
                words[origins.index(own[0])] = typed[own[0]].lower()
            words[0] = words[0].capitalize() if words[0].islower() else words[0]

        tokenized = looks_tokenized(join_words(typed[own].tolist(), space[own].tolist()))
        usual = self.spaces(words) if tokenized is None else spaces_before(words)
        spaces = [
            bool(space[origin] if origin == before + 1 and before >= 0 else tokenized or default)
            for before, origin, default in zip([-1, *origins], origins, usual, strict=False)
        ]
        return join_words(words, spaces)
