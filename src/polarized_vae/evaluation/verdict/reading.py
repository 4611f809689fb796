"""How well each subspace gives each criterion, its own and the others'."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import torch
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from polarized_vae.criteria import Relation
from polarized_vae.data import Corpus
from polarized_vae.evaluation.attributes import known_values
from polarized_vae.evaluation.probes.logistic import logistic_regression
from polarized_vae.evaluation.probes.probe import linear_r2
from polarized_vae.evaluation.scorable import posterior_means
from polarized_vae.proximity import Gaussian, Proximity

FEWEST = 20  # held-out examples that a figure may rest on
_MOST_LABELS = 50  # the commonest
_DRAWS = 8  # triplets for each anchor
_Z = 1.96


class Encoded(NamedTuple):
    corpus: Corpus
    posteriors: Mapping[str, Gaussian]


def read_values(criterion: str, fitting: Encoded, held_out: Encoded) -> dict[str, Any] | None:
    """By a linear probe on each subspace. `noise` is how far above `baseline` luck can take a score."""
    fitted, tested = (known_values(criterion, part.corpus) for part in (fitting, held_out))
    counts = Counter(value for value in fitted if value is not None)
    if len(counts) < 2 or not tested:
        return None
    labelled = isinstance(next(iter(counts)), str)
    usable = dict(counts.most_common(_MOST_LABELS))
    known = np.array([own in usable if labelled else own is not None for own in (*fitted, *tested)])
    truth = np.array([own for own, kept in zip((*fitted, *tested), known, strict=True) if kept])
    testing = (np.arange(len(known)) >= len(fitted))[known]
    if testing.sum() < FEWEST or len(set(truth[testing])) < 2:
        return None
    before, after = posterior_means(fitting.posteriors), posterior_means(held_out.posteriors)
    codes = {name: np.concatenate([before[name], after[name]])[known] for name in after}
    if not labelled:
        scores = {name: linear_r2(own, truth, testing) for name, own in codes.items()}
        return {"measure": "r2", "scores": scores, "baseline": 0.0, "noise": _Z**2 / int(testing.sum())}
    sizes = np.unique_counts(truth[testing]).counts
    chance = 1 / len(sizes)
    return {
        "measure": "balanced_accuracy",
        "scores": {name: _label_score(own, truth, testing) for name, own in codes.items()},
        "baseline": chance,
        "noise": float(_Z * chance * np.sqrt(chance * (1 - chance) * (1 / sizes).sum())),
    }


@torch.no_grad()
def read_relation(
    relation: Relation, posteriors: Mapping[str, Gaussian], proximities: Mapping[str, Proximity], seed: int
) -> dict[str, Any] | None:
    """How often each subspace puts an example's positive nearer than its negative. A tie counts half."""
    rng, owners = np.random.default_rng(seed), np.flatnonzero(relation.positives.counts)
    anchors, negatives = np.repeat(owners, _DRAWS), relation.draw_negatives(owners, _DRAWS, rng).ravel()
    anchors, negatives = anchors[negatives >= 0], negatives[negatives >= 0]
    if (count := len(np.unique(anchors))) < FEWEST:
        return None
    positives, scores = relation.positives.draw(anchors, rng).astype(np.int64), {}
    for name, own in posteriors.items():
        near, far = (proximities[name](own.at(anchors), own.at(rows)) for rows in (positives, negatives))
        scores[name] = float(((far - near).sign().mean() + 1) / 2)
    return {"measure": "triplet_accuracy", "scores": scores, "baseline": 0.5, "noise": _Z / 2 / count**0.5}


def balanced_accuracy(truth: np.ndarray, found: np.ndarray) -> float:
    """The mean over the labels in `truth` of how many of their examples are found."""
    return float(np.mean([(found[truth == label] == label).mean() for label in np.unique(truth)]))


def _label_score(codes: np.ndarray, truth: np.ndarray, testing: np.ndarray) -> float:
    probe = make_pipeline(StandardScaler(), logistic_regression().set_params(class_weight="balanced"))
    return balanced_accuracy(
        truth[testing], probe.fit(codes[~testing], truth[~testing]).predict(codes[testing])
    )
