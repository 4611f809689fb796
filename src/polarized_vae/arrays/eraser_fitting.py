"""Erasers from vectors and concepts, in closed form."""

from collections.abc import Mapping

import numpy as np

from polarized_vae.arrays.concepts import Concept
from polarized_vae.arrays.erasers import Eraser, shrunk_covariance

_NEGLIGIBLE = 1e-6
_READER_SHRINKAGE, _SCORE_SHRINKAGE = 1e-3, 0.3
_RIDGE = 4  # times the interactions for each example


def fit_erasers(vectors: np.ndarray, concepts: Mapping[str, Concept], interactions: int) -> dict[str, Eraser]:
    """One for each concept that covaries with `vectors` [examples, size].

    Each has up to `interactions` products of a score and an axis of the context. With 0 it is LEACE.
    """
    centre, scale = vectors.mean(0), np.where(np.ptp(vectors, axis=0), vectors.std(0), 1)
    centred = (vectors - centre) / scale
    variances, axes = np.linalg.eigh(shrunk_covariance(centred, _READER_SHRINKAGE))
    root, size = np.sqrt(variances), len(centre)
    erasers = {}
    for name, concept in concepts.items():
        _, strengths, whitened = np.linalg.svd(concept.covariance(centred) @ axes / root, full_matrices=False)
        if len(whitened := whitened[strengths > _NEGLIGIBLE]):
            readers, directions = axes / root @ whitened.T, whitened * root @ axes.T
            scores = axes / (variances + _SCORE_SHRINKAGE * variances.mean()) @ axes.T @ directions.T
            scores /= (centred @ scores).std(0)
            none = np.zeros((size, 0))
            erasers[name] = Eraser(centre, scale, readers, directions, scores, none, none.T, np.zeros(size))
    guarded = [concepts[name] for name in erasers]
    return {name: _with_context(own, centred, guarded, interactions) for name, own in erasers.items()}


def _with_context(eraser: Eraser, centred: np.ndarray, guarded: list[Concept], interactions: int) -> Eraser:
    """Regresses what LEACE leaves on the products of the scores and its own principal components."""
    rank, size = eraser.directions.shape
    if not (count := min(interactions // rank, size - rank)):
        return eraser
    left = centred - centred @ eraser.readers @ eraser.directions
    variances, axes = (own[..., ::-1][..., :count] for own in np.linalg.eigh(left.T @ left / len(left)))
    axes, variances = axes[:, variances > _NEGLIGIBLE], variances[variances > _NEGLIGIBLE]
    context = axes / np.sqrt(variances)
    context -= eraser.readers @ (eraser.directions @ context)
    eraser = eraser._replace(context=context, interactions=np.zeros((rank * context.shape[1], size)))

    products = eraser.products(centred)
    products -= (mean := products.mean(0))
    width = products.shape[1]
    weights = np.linalg.solve(products.T @ products + _RIDGE * width * np.eye(width), products.T @ left)
    # Two axes that covary by class each predict the other, and removing both predictions would overshoot.
    # As in optimal transport, the axis with the smaller variance takes the larger share of the change.
    excess = np.tile(variances / (variances + variances[:, None]), (rank, 1))
    weights -= (weights @ axes * excess) @ axes.T
    # The term must covary with no concept, or it would bring back what an eraser's linear part removes.
    covariances = np.vstack([concept.covariance(products) for concept in guarded])
    weights -= np.linalg.pinv(covariances, rtol=_NEGLIGIBLE) @ covariances @ weights
    return eraser._replace(interactions=weights, offset=mean @ weights)
