"""Anchors, with a positive for each criterion. Their negatives come from the same batch."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from polarized_vae.config import Config
from polarized_vae.criteria import Relation
from polarized_vae.text.sequences import Sequences
from polarized_vae.training.dataset import Split

# A construction's examples are repeated until they are this share of an epoch, within a limit.
_FAIR_SHARE, _MOST_REPEATS = 0.025, 8
_FEWEST_REPEATED = 100  # a rarer construction is mostly the parser's mistake


@dataclass(frozen=True)
class GradedPairs:
    anchors: np.ndarray  # [pairs] rows
    partners: np.ndarray  # [pairs] rows
    grades: np.ndarray  # [pairs] higher is more alike


@dataclass(frozen=True)
class Tuples:
    """Rows of the examples that one subspace encodes. Each anchor here has a positive and a negative."""

    anchors: np.ndarray  # [tuples]
    positives: np.ndarray  # [tuples]
    unlike: np.ndarray  # [tuples, rows] which rows may serve as negatives
    mined: np.ndarray  # [tuples] the row of a hard negative that the criterion named, or -1
    graded: GradedPairs | None = None  # of any anchors, with or without a positive


@dataclass(frozen=True)
class Batch:
    examples: np.ndarray  # the anchors' indices in their split
    anchors: Sequences
    inputs: dict[str, Sequences]  # by subspace: the anchors, then the examples that they are compared with
    tuples: dict[str, Tuples]  # by subspace, where it has any
    givers: dict[str, np.ndarray]  # by subspace: the row whose code each anchor is decoded from
    seed: int  # of every random choice made while learning from this batch


def make_batch(split: Split, anchors: np.ndarray, config: Config, rng: np.random.Generator) -> Batch:
    inputs, tuples, givers = {}, {}, {}
    for name, subspace in config.subspaces.items():
        rows, givers[name] = anchors, np.arange(len(anchors))
        if name in split.relations:
            relation = split.relations[name]
            positives = relation.positives.draw(anchors, rng)
            if name == config.balanced:
                positives[split.constructions[positives] != split.constructions[anchors]] = -1
            rows, found = _tuples(relation, anchors, positives, subspace.mined_negative, rng)
            if len(found.anchors) or found.graded:
                tuples[name] = found
            if subspace.from_positive:
                swapped = rng.random(len(found.anchors)) < subspace.from_positive
                givers[name][found.anchors[swapped]] = found.positives[swapped]
        inputs[name] = split.inputs.select(rows)
    return Batch(anchors, split.inputs.select(anchors), inputs, tuples, givers, seed=int(rng.integers(2**32)))


def _tuples(
    relation: Relation, anchors: np.ndarray, positives: np.ndarray, with_mined: bool, rng: np.random.Generator
) -> tuple[np.ndarray, Tuples]:
    paired = np.flatnonzero(positives >= 0)
    with_mined |= relation.negatives_are_scarce
    hard = relation.hard_negatives.draw(anchors[paired], rng) if with_mined else np.full(len(paired), -1)
    rows = np.concatenate([anchors, positives[paired], hard[hard >= 0]])
    mined = np.where(hard >= 0, len(anchors) + len(paired) + np.cumsum(hard >= 0) - 1, -1)
    graded = None
    if relation.grades:
        owners, partners, grades = relation.grades.draw(anchors, rng)
        if len(np.unique(grades)) > 1:
            graded = GradedPairs(owners, len(rows) + np.arange(len(owners)), grades)
            rows = np.concatenate([rows, partners])
    unlike = relation.unlike(anchors[paired], rows)
    whole = np.flatnonzero(unlike.any(1))
    return rows, Tuples(paired[whole], len(anchors) + whole, unlike[whole], mined[whole], graded)


class Batches:
    """The batch of any step, from the seed alone: so a resumed run needs no stored random state.

    Examples are shuffled freely. Packing saves the padding that batching by length would save, and leaves
    every batch with negatives for the criteria that depend on length.
    """

    def __init__(self, split: Split, config: Config, rank: int = 0, processes: int = 1) -> None:
        self._split, self._config, self._rank, self._processes = split, config, rank, processes
        self._epoch = np.repeat(
            np.arange(len(split)), _repeats(split.constructions) if config.balanced else 1
        )
        self.per_epoch = -(-len(self._epoch) // (config.training.batch_size * processes))
        self.anchors_per_step = len(self._epoch) / self.per_epoch  # over all processes

    def __getitem__(self, step: int) -> Batch:
        return make_batch(self._split, self.anchors(step), self._config, self._rng(step))

    def anchors(self, step: int) -> np.ndarray:
        epoch, place = divmod(step, self.per_epoch)
        order = _shuffled(len(self._epoch), self._config.training.seed, epoch)
        # Striding spreads the remainder, so no batch is much smaller than the others.
        first = (place * self._processes + self._rank) % len(order)
        return self._epoch[order[first :: self.per_epoch * self._processes]]

    def _rng(self, step: int) -> np.random.Generator:
        return np.random.default_rng([self._config.training.seed, step, self._rank, 1])


def _repeats(kinds: np.ndarray) -> np.ndarray:
    """How often each example comes in an epoch."""
    counts = np.bincount(kinds)[kinds]
    fair = np.clip((_FAIR_SHARE * len(kinds) / counts).round(), 1, _MOST_REPEATS).astype(np.int64)
    return np.where(counts < _FEWEST_REPEATED, 1, fair)


@lru_cache(maxsize=1)
def _shuffled(count: int, seed: int, epoch: int) -> np.ndarray:
    return np.random.default_rng([seed, epoch]).permutation(count)
