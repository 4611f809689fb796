"""Fitting an eraser to each subspace's criterion, before the network is trained."""

import logging

import numpy as np

from polarized_vae.arrays.concepts import Concept
from polarized_vae.arrays.eraser_fitting import fit_erasers
from polarized_vae.arrays.erasers import MAX_LENGTH, joint_part
from polarized_vae.config import Config, SubspaceConfig
from polarized_vae.criteria import mine, values_of
from polarized_vae.criteria.mining.groups import group_ids
from polarized_vae.data.labels import label_key
from polarized_vae.training.dataset import Dataset, Split

logger = logging.getLogger(__name__)

_MOST_NUMBERS = 2**26  # a sample of the examples is taken beyond this
_MOST_OF_THE_VARIANCE = 0.5


def add_erasers(dataset: Dataset, config: Config, with_dev: bool) -> None:
    """Gives them to the codec. `with_dev` is for dev examples that were drawn from the training data."""
    if not config.erasure or (length := dataset.codec.layout.length) > MAX_LENGTH:
        return
    splits = [dataset.train, dataset.dev][: 1 + with_dev]
    rows = np.sort(np.random.default_rng(0).permutation(sum(map(len, splits)))[: _MOST_NUMBERS // length])
    stored = np.concatenate([own.inputs.values[own.inputs.rows] for own in splits])
    vectors = np.nan_to_num(stored[rows].astype(float))
    concepts = {
        name: _concept(own, splits, rows, vectors)
        for name, own in config.subspaces.items()
        if own.criterion != "none"
    }
    dataset.codec.erasers = erasers = fit_erasers(vectors, concepts, config.erasure.interactions)
    for name, eraser in erasers.items():
        share = joint_part([eraser], vectors).var(0).sum() / vectors.var(0).sum()
        logger.info(
            "%s: erasing it removes %d of %d directions and %.0f%% of the variance.%s",
            *(name, len(eraser.directions), length, 100 * share),
            " Little else will be left." * bool(share > _MOST_OF_THE_VARIANCE),
        )


def _concept(subspace: SubspaceConfig, splits: list[Split], rows: np.ndarray, vectors: np.ndarray) -> Concept:
    """Of the examples at `rows`, which count through `splits`."""
    found = [value for own in splits for value in values_of(subspace.criterion, own.corpus) or ()]
    if any(isinstance(value, str) for value in found):
        keys = [None if value is None else label_key(str(value)) for value in found]
        return Concept.of_classes(group_ids([None, *keys])[1:][rows] - 1)
    if found:
        return Concept.of_numbers(np.array(found, float)[rows])
    train = splits[0].corpus
    left, right = mine(subspace.criterion, train, subspace.mining).positives.members(np.arange(len(train)))
    kept = np.isin(left, rows) & np.isin(right, rows)
    return Concept.of_pairs(
        vectors, rows.searchsorted(left[kept]), rows.searchsorted(right[kept]), subspace.size
    )
