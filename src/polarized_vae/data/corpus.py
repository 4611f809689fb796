"""Distinct examples, what is known about each, and pairs of them."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from polarized_vae.support.typography import straight, visible

Columns = dict[str, list[str | None]]  # None is a blank

_PLAIN_QUOTES = str.maketrans("‘“”", '\'""')


@dataclass(frozen=True, eq=False)
class Pairs:
    left: np.ndarray  # [pairs] indices of examples
    right: np.ndarray  # [pairs]
    labels: np.ndarray  # [pairs] lower-case strings, such as "entailment"; "" from a table without labels
    columns: Columns = field(default_factory=dict)  # a value for each pair
    places: list[str] = field(default_factory=list)  # as in `Corpus`

    @classmethod
    def of(
        cls,
        left: Sequence[int] = (),
        right: Sequence[int] = (),
        labels: Sequence[str] = (),
        columns: Mapping[str, list[str | None]] | None = None,
        places: Sequence[str] = (),
    ) -> "Pairs":
        ends = np.array(left, np.int64), np.array(right, np.int64)
        return cls(*ends, np.array(labels, dtype="T"), dict(columns or {}), list(places))

    def __len__(self) -> int:
        return len(self.left)


@dataclass(frozen=True, eq=False)
class Corpus:
    examples: list[str]  # distinct, in order of first appearance: texts, or the names of files and arrays
    columns: Columns = field(default_factory=dict)  # a value for each example
    pairs: Pairs = field(default_factory=Pairs.of)
    medium: str = "text"  # or "vectors", "images", "audio"
    arrays: dict[str, np.ndarray] = field(default_factory=dict)  # the examples that are in no file
    places: list[str] = field(default_factory=list)  # such as "a.csv, line 3"; none if it was not read

    @classmethod
    def from_texts(cls, texts: Iterable[str]) -> "Corpus":
        """The distinct texts that are not blank, without white space at their ends."""
        return cls(list(dict.fromkeys(filter(None, map(str.strip, texts)))))

    def __len__(self) -> int:
        return len(self.examples)

    def select(self, indices: Iterable[int] | np.ndarray) -> "Corpus":
        """The examples at `indices`, in that order, and the pairs that lie wholly among them."""
        kept = list(dict.fromkeys(map(int, indices)))
        new_index = np.full(len(self), -1)
        new_index[kept] = np.arange(len(kept))
        left, right = new_index[self.pairs.left], new_index[self.pairs.right]
        whole = np.flatnonzero((left >= 0) & (right >= 0))
        pair_columns = _rows_of(self.pairs.columns, whole.tolist())
        pair_places = [self.pairs.places[index] for index in whole if self.pairs.places]
        pairs = Pairs(left[whole], right[whole], self.pairs.labels[whole], pair_columns, pair_places)
        examples = [self.examples[index] for index in kept]
        arrays = {name: self.arrays[name] for name in examples if name in self.arrays}
        places = [self.places[index] for index in kept if self.places]
        return Corpus(examples, _rows_of(self.columns, kept), pairs, self.medium, arrays, places)

    def without(self, others: Iterable[str]) -> "Corpus":
        """The examples that equal none of `others`. Texts match in any case, spacing and typography."""
        form = self.plain_form
        unwanted = set(map(form, others))
        if not unwanted:
            return self
        return self.select(i for i, example in enumerate(self.examples) if form(example) not in unwanted)

    def plain_form(self, example: str) -> str:
        return _plain_form(example) if self.medium == "text" else example


def _rows_of(columns: Columns, indices: list[int]) -> Columns:
    return {name: [values[index] for index in indices] for name, values in columns.items()}


def _plain_form(text: str) -> str:
    if not text.isascii():
        text = straight(visible(unicodedata.normalize("NFKC", text))).translate(_PLAIN_QUOTES)
    return "".join(text.casefold().split()).rstrip(".")
