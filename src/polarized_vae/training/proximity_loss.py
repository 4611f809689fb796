"""Eq. 4: pull each anchor towards its positive and push it from its negatives."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import softplus

from polarized_vae.model.network import Subspace
from polarized_vae.proximity import Gaussian, Proximity
from polarized_vae.support.devices import on
from polarized_vae.training.batches import GradedPairs, Tuples

_BESIDE_GRADES = 0.1  # the weight that eq. 4 keeps where pairs are graded


def proximity_loss(subspace: Subspace, posteriors: Gaussian, tuples: Tuples) -> Tensor:
    """Each anchor's loss, averaged. `posteriors` has a row for each example that `tuples` names."""
    loss = _contrastive_loss if subspace.config.loss == "infonce" else _margin_loss
    with torch.autocast(posteriors.mean.device.type, enabled=False):
        if tuples.graded is None:
            return loss(subspace, posteriors, tuples)
        ranking = _ranking_loss(subspace, posteriors, tuples.graded)
        return (
            ranking + _BESIDE_GRADES * loss(subspace, posteriors, tuples) if len(tuples.anchors) else ranking
        )


def _ranking_loss(subspace: Subspace, posteriors: Gaussian, pairs: GradedPairs) -> Tensor:
    """Section 2.1's continuous case: of two pairs, the one with the higher grade should be the nearer.

    It is a logistic loss, weighted by the gap between the grades, so their unit does not matter.
    """
    distances = graded_distances(subspace.proximity, posteriors, pairs)
    gaps = (pairs.grades[:, None] - pairs.grades).clip(0)
    shares = on(distances.device, (gaps / gaps.sum()).astype(np.float32))
    return (shares * softplus((distances[:, None] - distances) / subspace.config.temperature)).sum()


def graded_distances(proximity: Proximity, posteriors: Gaussian, pairs: GradedPairs) -> Tensor:
    device = posteriors.mean.device
    return proximity(
        _rows(posteriors, on(device, pairs.anchors)), _rows(posteriors, on(device, pairs.partners))
    )


def _contrastive_loss(subspace: Subspace, posteriors: Gaussian, tuples: Tuples) -> Tensor:
    """InfoNCE: the cross-entropy of finding the positive among all the anchor's negatives in the batch."""
    anchors, positives, unlike = (
        on(posteriors.mean.device, part) for part in (tuples.anchors, tuples.positives, tuples.unlike)
    )
    logits = -all_distances(subspace.proximity, _rows(posteriors, anchors), posteriors)
    counted = unlike.scatter(1, positives[:, None], True)
    logits = (logits / subspace.config.temperature).masked_fill(~counted, -torch.inf)
    return torch.nn.functional.cross_entropy(logits, positives)


def _margin_loss(subspace: Subspace, posteriors: Gaussian, tuples: Tuples) -> Tensor:
    device, distance = posteriors.mean.device, subspace.proximity
    anchors = _rows(posteriors, on(device, tuples.anchors))
    to_positive = distance(anchors, _rows(posteriors, on(device, tuples.positives)))
    negatives, valid = choose_negatives(subspace, anchors, posteriors, tuples)
    to_negatives = distance(anchors.at((slice(None), None)), _rows(posteriors, negatives))  # [tuples, m]
    to_negative = (to_negatives * valid).sum(1) / valid.sum(1)
    return (subspace.config.margin + to_positive - to_negative).relu().mean()


@torch.no_grad()
def choose_negatives(
    subspace: Subspace, anchors: Gaussian, posteriors: Gaussian, tuples: Tuples
) -> tuple[Tensor, Tensor]:
    """Rows [tuples, m], and which of them are valid: a small batch may hold fewer than m negatives."""
    device, config = posteriors.mean.device, subspace.config
    unlike = on(device, tuples.unlike)
    if config.negatives_from == "nearest":
        priority = -all_distances(subspace.proximity, anchors, posteriors)
    else:
        priority = torch.rand(unlike.shape, device=device)
    is_mined = on(device, tuples.mined)[:, None] == torch.arange(unlike.shape[1], device=device)
    priority = priority.masked_fill(is_mined, torch.inf).masked_fill(~unlike, -torch.inf)
    rows = priority.topk(min(config.negatives, unlike.shape[1])).indices
    return rows, unlike.gather(1, rows)


def all_distances(proximity: Proximity, left: Gaussian, right: Gaussian) -> Tensor:
    return proximity(left.at((slice(None), None)), right.at(None))


def _rows(posteriors: Gaussian, rows: Tensor) -> Gaussian:
    # Unlike indexing, this sums the gradients of repeated rows in a fixed order.
    return Gaussian(*(torch.nn.functional.embedding(rows, part) for part in posteriors))
