"""How much each subspace carries, how far subspaces move together, and how well the model reconstructs."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np
from sklearn.preprocessing import StandardScaler

from polarized_vae.config import Decoding
from polarized_vae.evaluation.metrics.alignment import require_aligned
from polarized_vae.evaluation.metrics.bleu import corpus_bleu
from polarized_vae.evaluation.scorable import Scorable, posterior_means
from polarized_vae.model import PolarizedVAE

CORRELATION_SENTENCES = 1000  # as in the paper's Table 3; chance correlation falls as the number grows


def score_latents(model: Scorable, sentences: Sequence[str]) -> dict[str, Any]:
    """Each subspace's KL in nats and active units, and each two subspaces' absolute correlations.

    Correlations are between posterior means, on the first 1,000 sentences.
    """
    require_aligned(sentences)
    posteriors = model.posteriors(list(sentences))
    codes = {name: means[:CORRELATION_SENTENCES] for name, means in posterior_means(posteriors).items()}
    return {
        "subspaces": {
            name: {
                "dimensions": codes[name].shape[1],
                "kl": float(posterior.kl_to_prior().mean()),
                "active_units": posterior.active_units(),
            }
            for name, posterior in posteriors.items()
        },
        "correlations": [
            {"between": [left, right], **_correlation(codes[left], codes[right])}
            for left, right in combinations(model.subspaces, 2)
        ],
        "correlation_sentences": min(len(sentences), CORRELATION_SENTENCES),
    }


def reconstruction_bleu(model: Scorable, sentences: Sequence[str]) -> float:
    """BLEU of the model's reconstructions against the sentences themselves."""
    require_aligned(sentences)
    # A sentence that comes back unchanged, because its decoding lost a span, would count as perfect.
    raw: Any = {"decoding": Decoding(protect=False)} if isinstance(model, PolarizedVAE) else {}
    return corpus_bleu(model.reconstruct(list(sentences), **raw), sentences)


def _correlation(left: np.ndarray, right: np.ndarray) -> dict[str, float]:
    # Unlike np.corrcoef, this gives a constant dimension 0 rather than NaN.
    left, right = StandardScaler().fit_transform(left), StandardScaler().fit_transform(right)
    pearson = np.abs(left.T @ right) / len(left)
    return {"max": float(pearson.max()), "mean": float(pearson.mean())}
