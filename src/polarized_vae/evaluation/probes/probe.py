"""Small supervised models that ask what a code knows. Each is scored on examples that it never saw."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh
from sklearn.linear_model import RidgeCV
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, normalize

from polarized_vae.evaluation.probes.logistic import logistic_regression

_DIRECTIONS = 32
_SHRINKAGE = 1e-3  # as a share of the mean variance


class CodePairs(NamedTuple):
    left: np.ndarray  # [pairs, dim]
    right: np.ndarray  # [pairs, dim]
    alike: np.ndarray  # [pairs] of bool


def pair_auc(fitting: CodePairs, held_out: CodePairs) -> float:
    """How well two codes tell whether their examples are alike: 0.5 is chance and 1 is perfect."""
    directions = _telling_directions(fitting)
    centre = fitting.left.mean(axis=0)

    def features(pairs: CodePairs) -> np.ndarray:
        cosine = (normalize(pairs.left - centre) * normalize(pairs.right - centre)).sum(axis=1)
        return np.column_stack([np.abs((pairs.left - pairs.right) @ directions), cosine])

    probe = make_pipeline(StandardScaler(), logistic_regression(10))
    probe.fit(features(fitting), fitting.alike)
    return float(roc_auc_score(held_out.alike, probe.decision_function(features(held_out))))


def linear_r2(codes: np.ndarray, values: np.ndarray, held_out: np.ndarray) -> float:
    """The share of the variance of `values` that ridge regression explains on the `held_out` mask."""
    probe = RidgeCV(alphas=np.logspace(-2, 4, 7)).fit(codes[~held_out], values[~held_out])
    return float(probe.score(codes[held_out], values[held_out]))


def _telling_directions(pairs: CodePairs) -> np.ndarray:
    """[dim, directions] along which alike pairs differ least, compared with unlike pairs.

    A small leak is a mix of many dimensions, so neither plain distance nor any one dimension shows it.
    """
    differences = pairs.left - pairs.right
    alike, unlike = (
        part.T @ part / len(part) for part in (differences[pairs.alike], differences[~pairs.alike])
    )
    ridge = (_SHRINKAGE * np.mean(differences**2) + 1e-12) * np.eye(differences.shape[1])
    _, directions = eigh(alike + ridge, unlike + ridge)  # by rising ratio of the two variances
    return directions[:, :_DIRECTIONS]
