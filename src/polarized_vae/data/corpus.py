"""Distinct examples, what is known about each, and labelled pairs of them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np


@dataclass(frozen=True, eq=False)
class Pairs:
    left: np.ndarray  # [pairs] indices of examples
    right: np.ndarray  # [pairs]
    labels: np.ndarray  # [pairs] lower-case strings, such as "entailment"

    @classmethod
    def of(cls, left: Sequence[int] = (), right: Sequence[int] = (), labels: Sequence[str] = ()) -> "Pairs":
        return cls(np.array(left, np.int64), np.array(right, np.int64), np.array(labels, dtype="T"))

    def __len__(self) -> int:
        return len(self.left)


@dataclass(frozen=True, eq=False)
class Corpus:
    examples: list[str]  # distinct, in order of first appearance
    columns: dict[str, list[str | None]] = field(default_factory=dict)  # a value for each example
    pairs: Pairs = field(default_factory=Pairs.of)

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
        whole = (left >= 0) & (right >= 0)
        return Corpus(
            [self.examples[index] for index in kept],
            {name: [values[index] for index in kept] for name, values in self.columns.items()},
            Pairs(left[whole], right[whole], self.pairs.labels[whole]),
        )

    def without(self, others: Iterable[str]) -> "Corpus":
        """The examples that equal none of `others`, ignoring letter case, spacing and a final stop."""
        unwanted = set(map(_plain_form, others))
        if not unwanted:
            return self
        return self.select(i for i, text in enumerate(self.examples) if _plain_form(text) not in unwanted)


def _plain_form(text: str) -> str:
    return "".join(text.casefold().split()).rstrip(".")


class CorpusBuilder:
    """Collects a corpus a row at a time, holding each distinct example once."""

    def __init__(self) -> None:
        self._indices: dict[str, int] = {}
        self._columns: dict[str, dict[int, str]] = {}
        self._left: list[int] = []
        self._right: list[int] = []
        self._labels: list[str] = []

    def add(self, example: str, values: Mapping[str, str]) -> int:
        """The example's index. In each column, a repeated example keeps its first value that is not blank."""
        index = self._indices.setdefault(example, len(self._indices))
        for name, value in values.items():
            column = self._columns.setdefault(name, {})
            if value:
                column.setdefault(index, value)
        return index

    def add_pair(self, left: int, right: int, label: str) -> None:
        self._left.append(left)
        self._right.append(right)
        self._labels.append(label)

    def build(self) -> Corpus:
        indices = range(len(self._indices))
        columns = {name: [values.get(index) for index in indices] for name, values in self._columns.items()}
        return Corpus(list(self._indices), columns, Pairs.of(self._left, self._right, self._labels))
