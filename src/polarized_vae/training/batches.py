"""Anchors, with a positive for each criterion. Their negatives come from the same batch."""

from dataclasses import dataclass

import numpy as np

from polarized_vae.config import Config
from polarized_vae.criteria import Relation
from polarized_vae.model.inputs import Inputs
from polarized_vae.model.media import medium_type
from polarized_vae.model.sampling import AnchorSampler
from polarized_vae.training.dataset import Split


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
    anchors: Inputs
    inputs: dict[str, Inputs]  # by subspace: the anchors, then the examples that they are compared with
    tuples: dict[str, Tuples]  # by subspace, where it has any
    code_rows: dict[str, np.ndarray]  # by subspace: for each anchor, the row whose code is decoded
    seed: int  # of every random choice made while learning from this batch


def sampler_of(split: Split, config: Config) -> AnchorSampler:
    return medium_type(config).sampler(config, split.corpus, split.inputs)


def make_batch(
    split: Split, sampler: AnchorSampler, anchors: np.ndarray, config: Config, rng: np.random.Generator
) -> Batch:
    inputs, tuples, code_rows = {}, {}, {}
    for name, subspace in config.subspaces.items():
        rows, code_rows[name] = anchors, np.arange(len(anchors))
        if name in split.relations:
            relation = split.relations[name]
            positives = sampler.usable_positives(name, anchors, relation.positives.draw(anchors, rng))
            rows, found = _tuples(relation, anchors, positives, subspace.mined_negative, rng)
            if len(found.anchors) or found.graded:
                tuples[name] = found
            if subspace.from_positive:
                swapped = rng.random(len(found.anchors)) < subspace.from_positive
                code_rows[name][found.anchors[swapped]] = found.positives[swapped]
        inputs[name] = split.inputs.select(rows)
    return Batch(
        anchors, split.inputs.select(anchors), inputs, tuples, code_rows, seed=int(rng.integers(2**32))
    )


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
    """The batch of any step, from the seed alone: so a resumed run needs no stored random state."""

    def __init__(self, split: Split, config: Config, rank: int = 0, processes: int = 1) -> None:
        self._split, self._config, self._rank, self._processes = split, config, rank, processes
        self._sampler = sampler_of(split, config)
        self._epochs: dict[int, list[np.ndarray]] = {}  # only the latest
        anchors = len(self._sampler.examples)
        self.per_epoch = -(-anchors // (config.training.batch_size * processes))
        self.anchors_per_step = anchors / self.per_epoch  # over all processes

    def __getitem__(self, step: int) -> Batch:
        rng = np.random.default_rng([self._config.training.seed, step, self._rank, 1])
        return make_batch(self._split, self._sampler, self.anchors(step), self._config, rng)

    def anchors(self, step: int) -> np.ndarray:
        epoch, place = divmod(step, self.per_epoch)
        if epoch not in self._epochs:
            rng = np.random.default_rng([self._config.training.seed, epoch])
            self._epochs = {epoch: self._sampler.batches(self.per_epoch * self._processes, rng)}
        return self._epochs[epoch][place * self._processes + self._rank]
