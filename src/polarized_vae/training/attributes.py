"""The values that a subspace can be steered to, and the place of each in it."""

from dataclasses import replace

import numpy as np
import torch

from polarized_vae.config import Config
from polarized_vae.criteria import values_of
from polarized_vae.model import inference
from polarized_vae.model.media import medium_type
from polarized_vae.model.network import Network
from polarized_vae.training.dataset import Dataset

_MOST_NUMBERS = 33  # more distinct numbers are replaced by this many quantiles
_EXAMPLES_EACH, _EXAMPLES_IN_ALL = 256, 4096


def with_values(dataset: Dataset, config: Config) -> tuple[Dataset, Config]:
    """The configuration gets each subspace's values, and the dataset which of them each example has."""
    subspaces, places = {}, {}
    for name, subspace in config.subspaces.items():
        found, values = values_of(subspace.criterion, dataset.train.corpus) or [], ()
        steered = found and medium_type(config).steers(config, name)
        if steered and any(value is not None for value in found):
            values, places[name] = _placed(found)
        subspaces[name] = subspace.model_copy(update={"values": values})
    return replace(dataset, values=places), config.model_copy(update={"subspaces": subspaces})


def place_prototypes(network: Network, dataset: Dataset) -> None:
    """A value's prototype is the mean posterior of a fixed sample of the examples that have it."""
    network.eval()
    for name, places in dataset.values.items():
        subspace, order = network.by_name[name], np.random.default_rng(0).permutation(len(places))
        order = order[places[order] >= 0]
        order = order[places[order].argsort(kind="stable")]
        each = np.clip(_EXAMPLES_IN_ALL // len(subspace.config.values), 8, _EXAMPLES_EACH)
        rows = order[np.arange(len(order)) - np.searchsorted(places[order], places[order]) < each]
        posteriors = torch.stack(inference.posterior(network, name, dataset.train.inputs.select(rows)))
        owners = torch.from_numpy(places[rows])
        sums = torch.zeros(subspace.prototypes.shape).index_add(1, owners, posteriors)
        subspace.prototypes.copy_(sums / owners.bincount()[:, None])


def _placed(found: list) -> tuple[tuple, np.ndarray]:
    """The values in order, and the place among them of each example's, or -1."""
    known = [value for value in found if value is not None]
    values = sorted(set(known))
    if isinstance(known[0], str):
        place = {value: at for at, value in enumerate(values)}
        return tuple(values), np.array([place.get(value, -1) for value in found])
    if len(values) > _MOST_NUMBERS:
        values = np.unique(np.quantile(known, np.linspace(0, 1, _MOST_NUMBERS), method="nearest")).tolist()
    numbers = np.array(found, float)
    nearest = np.searchsorted(np.add(values[1:], values[:-1]) / 2, numbers)
    return tuple(map(float, values)), np.where(np.isnan(numbers), -1, nearest)
