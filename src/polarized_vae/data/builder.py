"""Collects a corpus a row at a time."""

import logging
from collections import Counter, defaultdict
from collections.abc import Mapping

import numpy as np

from polarized_vae.data.corpus import Columns, Corpus, Pairs

logger = logging.getLogger(__name__)


class CorpusBuilder:
    """Holds each distinct example once. In each column, one that recurs takes its commonest value."""

    def __init__(self) -> None:
        self._indices: dict[str, int] = {}
        self._columns: dict[str, dict[int, str]] = {}
        self._repeats: dict[tuple[str, int], list[str]] = defaultdict(list)
        self._left: list[int] = []
        self._right: list[int] = []
        self._labels: list[str] = []
        self._pair_columns: dict[str, dict[int, str]] = {}
        self._places: dict[int, str] = {}
        self._pair_places: list[str] = []

    def add(self, example: str, values: Mapping[str, str], place: str = "") -> int:
        """The example's index."""
        index = self._indices.setdefault(example, len(self._indices))
        if place:
            self._places.setdefault(index, place)
        for name, value in values.items():
            column = self._columns.setdefault(name, {})
            if value and index not in column:
                column[index] = value
            elif value and name != "tree":  # another parse of one sentence is no conflict
                self._repeats[name, index].append(value)
        return index

    def add_pair(
        self, left: int, right: int, label: str, values: Mapping[str, str] | None = None, place: str = ""
    ) -> None:
        self._pair_places += [place] * bool(place)
        for name, value in (values or {}).items():
            column = self._pair_columns.setdefault(name, {})
            if value:
                column[len(self._left)] = value
        self._left.append(left)
        self._right.append(right)
        self._labels.append(label)

    def build(self, medium: str = "text", arrays: dict[str, np.ndarray] | None = None) -> Corpus:
        examples = list(self._indices)
        self._settle_conflicts(examples)
        pair_columns = _listed(self._pair_columns, len(self._left))
        pairs = Pairs.of(self._left, self._right, self._labels, pair_columns, self._pair_places)
        places = list(self._places.values())
        return Corpus(examples, _listed(self._columns, len(examples)), pairs, medium, arrays or {}, places)

    def _settle_conflicts(self, examples: list[str]) -> None:
        conflicts: dict[str, list[int]] = defaultdict(list)
        for (name, index), later in self._repeats.items():
            votes = Counter([self._columns[name][index], *later])
            if len(votes) > 1:
                self._columns[name][index] = votes.most_common(1)[0][0]
                conflicts[name].append(index)
        if conflicts:
            counts = ", ".join(f"{len(indices):,} in '{name}'" for name, indices in conflicts.items())
            logger.warning(
                "Some examples recur with different values (%s), such as '%s'. "
                "Each keeps its commonest value, or the first of those that tie.",
                counts,
                examples[min(conflicts.values(), key=len)[0]][:80],
            )


def _listed(columns: dict[str, dict[int, str]], count: int) -> Columns:
    return {name: list(map(cells.get, range(count))) for name, cells in columns.items()}
