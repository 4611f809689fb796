"""How a model does on dev data."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from polarized_vae.config import Config
from polarized_vae.model.network import Network
from polarized_vae.proximity import Gaussian, Proximity
from polarized_vae.support.devices import on
from polarized_vae.training.batches import Batch, Tuples, make_batch, sampler_of
from polarized_vae.training.dataset import Split
from polarized_vae.training.objective import Objective
from polarized_vae.training.proximity_loss import all_distances, graded_distances
from polarized_vae.training.step import seed_noise

_BATCH = 128


def dev_batches(dev: Split, config: Config) -> list[Batch]:
    """The same tuples and the same noise at every validation, so that scores differ only by the weights."""
    rng, sampler = np.random.default_rng(0), sampler_of(dev, config)
    anchors = rng.permutation(len(dev))[: config.training.dev_examples]
    return [
        make_batch(dev, sampler, part, config, rng)
        for part in np.array_split(anchors, -(-len(anchors) // _BATCH))
    ]


@torch.no_grad()
def validate(network: Network, batches: list[Batch]) -> dict[str, Any]:
    """The loss is taken at the full KL weight, with the exact softmax, so it compares across steps."""
    objective, device = Objective(network, multitask=False).eval(), next(network.parameters()).device
    losses = []
    for batch in batches:
        seed_noise(batch.seed, device)
        losses.append([float(part) for part in objective(batch, 1.0)])
    loss, reconstruction = np.average(
        losses, axis=0, weights=[len(batch.anchors) for batch in batches]
    ).tolist()
    subspaces = {name: _describe(network, name, batches) for name in network.by_name}
    return {"dev_loss": loss, "dev_reconstruction": reconstruction, "subspaces": subspaces}


def _describe(network: Network, name: str, batches: list[Batch]) -> dict[str, float]:
    subspace = network.by_name[name]
    anchors, triplets, distances, grades = [], [], [], []
    for batch in batches:
        posteriors = subspace(batch.inputs[name])
        anchors.append(posteriors.at(slice(len(batch.anchors))))
        if (tuples := batch.tuples.get(name)) and len(tuples.anchors):
            triplets.append(_triplets(subspace.proximity, posteriors, tuples))
        if tuples and tuples.graded:
            distances += graded_distances(subspace.proximity, posteriors, tuples.graded).tolist()
            grades += tuples.graded.grades.tolist()
    posterior = Gaussian.concatenate(anchors)
    scores = {"kl": float(posterior.kl_to_prior().mean()), "active_units": posterior.active_units()}
    if triplets:
        keys = ("positive_distance", "negative_distance", "triplet_accuracy")
        scores |= dict(zip(keys, torch.cat(triplets).mean(0).tolist(), strict=True))
    if len(set(distances)) > 1:
        from scipy.stats import spearmanr  # slow to import

        scores["spearman"] = -float(spearmanr(distances, grades).statistic)
    return scores


def _triplets(proximity: Proximity, posteriors: Gaussian, tuples: Tuples) -> Tensor:
    """For each anchor: distance to its positive, mean distance to its negatives, share of them farther."""
    anchors, positives, unlike = (
        on(posteriors.mean.device, part) for part in (tuples.anchors, tuples.positives, tuples.unlike)
    )
    distances = all_distances(proximity, posteriors.at(anchors), posteriors)
    to_positive, shares = distances.gather(1, positives[:, None]), unlike / unlike.sum(1, keepdim=True)
    return torch.stack(
        [to_positive[:, 0], (distances * shares).sum(1), ((distances > to_positive) * shares).sum(1)], 1
    )
