"""What the parser sees of a word: itself, its affixes and its shape, all blind to letter case."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
import regex

from polarized_vae.syntax.recut import as_typed

ABSENT = 0  # the id of every feature that training did not see
_PLAIN_QUOTES = str.maketrans("“”‘’", "\"\"''")
_LETTERS, _DIGITS = regex.compile(r"[\p{L}\p{M}]+"), regex.compile(r"\p{N}+")


def word_features(word: str) -> list[str]:
    """The word first, then what is left to go on when it is unknown."""
    plain = as_typed(word).upper().casefold().translate(_PLAIN_QUOTES)
    shape = _DIGITS.sub("0", _LETTERS.sub("a", plain))[:5]
    suffixes = [f"suffix{size}:{plain[-size:]}" for size in (1, 2, 3, 4)]
    return [f"word:{plain}", f"shape:{shape}", f"prefix:{plain[:3]}", *suffixes]


class Features:
    def __init__(self, names: list[str]) -> None:
        self.names = names
        self._ids = {name: index for index, name in enumerate(names, start=ABSENT + 1)}

    @classmethod
    def fit(cls, words: Iterable[str]) -> "Features":
        """Every word, and the other features that three or more distinct words share."""
        distinct = {tuple(word_features(word)) for word in set(words)}
        counts = Counter(name for names in distinct for name in names)
        return cls(sorted(name for name, count in counts.items() if count >= 3 or name.startswith("word:")))

    def ids(self, sentences: Sequence[Sequence[str]]) -> np.ndarray:
        """[sentences, words, features], for sentences of one length."""
        rows: dict[str, int] = {}
        positions = [[rows.setdefault(word, len(rows)) for word in words] for words in sentences]
        table = [[self._ids.get(name, ABSENT) for name in word_features(word)] for word in rows]
        return np.array(table)[np.array(positions)]
