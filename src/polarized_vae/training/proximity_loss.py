"""A subspace's `ProximityLoss` on a batch, whose own rows are the negatives."""

import torch
from torch import Tensor

from polarized_vae.model.network import Subspace
from polarized_vae.proximity import Gaussian, Proximity
from polarized_vae.proximity.loss import ProximityLoss
from polarized_vae.support.devices import on
from polarized_vae.training.batches import GradedPairs, Tuples

_BESIDE_GRADES = 0.1  # the weight that eq. 4 keeps where pairs are graded


def proximity_loss(subspace: Subspace, posteriors: Gaussian, tuples: Tuples) -> Tensor:
    """Each anchor's loss, averaged. `posteriors` has a row for each example that `tuples` names."""
    config, device = subspace.config, posteriors.mean.device
    loss = ProximityLoss(
        subspace.proximity, margin=config.margin, loss=config.loss, temperature=config.temperature
    )
    with torch.autocast(device.type, enabled=False):
        if tuples.graded is None:
            return _of_tuples(loss, subspace, posteriors, tuples)
        ranking = loss.graded(*_ends(posteriors, tuples.graded), torch.from_numpy(tuples.graded.grades))
        if not len(tuples.anchors):
            return ranking
        return ranking + _BESIDE_GRADES * _of_tuples(loss, subspace, posteriors, tuples)


def graded_distances(proximity: Proximity, posteriors: Gaussian, pairs: GradedPairs) -> Tensor:
    return proximity(*_ends(posteriors, pairs))


def _ends(posteriors: Gaussian, pairs: GradedPairs) -> tuple[Gaussian, Gaussian]:
    device = posteriors.mean.device
    return _rows(posteriors, on(device, pairs.anchors)), _rows(posteriors, on(device, pairs.partners))


def _of_tuples(loss: ProximityLoss, subspace: Subspace, posteriors: Gaussian, tuples: Tuples) -> Tensor:
    """InfoNCE takes all of an anchor's negatives in the batch, and the margin loss a choice of them."""
    device = posteriors.mean.device
    anchors, positives = _rows(posteriors, on(device, tuples.anchors)), on(device, tuples.positives)
    if subspace.config.loss == "infonce":
        return loss.in_batch(anchors, posteriors, positives, on(device, tuples.unlike))
    rows, valid = choose_negatives(subspace, anchors, posteriors, tuples)
    return loss(anchors, _rows(posteriors, positives), _rows(posteriors, rows), valid)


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
