"""A list of indices for each example, packed in two arrays."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polarized_vae.support.cache import Arrays


@dataclass(frozen=True, eq=False)
class IndexLists:
    offsets: np.ndarray  # [examples + 1]: list i is indices[offsets[i] : offsets[i + 1]]
    indices: np.ndarray

    @classmethod
    def empty(cls, size: int) -> "IndexLists":
        return cls(np.zeros(size + 1, np.int64), np.zeros(0, np.int64))

    @classmethod
    def from_pairs(cls, owners: np.ndarray, members: np.ndarray, size: int) -> "IndexLists":
        """`size` lists, with `members[i]` in list `owners[i]`, in the order given."""
        offsets = np.concatenate([[0], np.cumsum(np.bincount(owners, minlength=size))])
        return cls(offsets, members[np.argsort(owners, kind="stable")].astype(np.int64))

    @classmethod
    def from_arrays(cls, arrays: Arrays, name: str) -> "IndexLists":
        return cls(arrays[f"{name}.offsets"], arrays[f"{name}.indices"])

    def to_arrays(self, name: str) -> Arrays:
        return {f"{name}.offsets": self.offsets, f"{name}.indices": self.indices}

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> np.ndarray:
        return self.indices[self.offsets[index] : self.offsets[index + 1]]

    @cached_property
    def counts(self) -> np.ndarray:
        return np.diff(self.offsets)

    def draw(self, anchors: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """One member of each anchor's list, drawn uniformly; -1 where the list is empty."""
        counts = self.counts[anchors]
        places = self.offsets[anchors] + rng.integers(np.maximum(counts, 1))
        drawn = np.full(counts.shape, -1)
        drawn[counts > 0] = self.indices[places[counts > 0]]
        return drawn

    def members(self, anchors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For every member of the anchors' lists, its anchor's position in `anchors`, and the member."""
        rows, places = _ranges(self.offsets[anchors], self.counts[anchors])
        return rows, self.indices[places]

    def or_else(self, spares: "IndexLists") -> "IndexLists":
        """These lists, with each empty one replaced by its spare."""
        empty = np.flatnonzero(self.counts == 0)
        (owners, members), (rows, others) = self.members(np.arange(len(self))), spares.members(empty)
        return self.from_pairs(np.append(owners, empty[rows]), np.append(members, others), len(self))

    def contains(self, anchors: np.ndarray, candidates: np.ndarray) -> np.ndarray:
        """[anchors, candidates]: whether the candidate is in the anchor's list."""
        found = np.zeros((len(anchors), len(candidates)), bool)
        rows, members = self.members(anchors)
        member, column = _matches(members, candidates)
        found[rows[member], column] = True
        return found

    def intersect(self, anchors: np.ndarray, candidates: np.ndarray) -> np.ndarray:
        """[anchors, candidates]: whether their two lists share a member."""
        found = np.zeros((len(anchors), len(candidates)), bool)
        (rows, ours), (columns, theirs) = self.members(anchors), self.members(candidates)
        our, their = _matches(ours, theirs)
        found[rows[our], columns[their]] = True
        return found


def _ranges(starts: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Ranges end to end: which range each value comes from, and the values."""
    owners = np.repeat(np.arange(len(starts)), counts)
    return owners, np.arange(len(owners)) + (starts + counts - np.cumsum(counts))[owners]


def _matches(left: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every i and j for which left[i] == right[j]."""
    order = np.argsort(right)
    starts, stops = np.searchsorted(right[order], left), np.searchsorted(right[order], left, side="right")
    owners, places = _ranges(starts, stops - starts)
    return owners, order[places]
