"""MIG (Chen et al. 2018) and DCI (Eastwood and Williams 2018), with the formulas of disentanglement_lib."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.stats import entropy
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.metrics import mutual_info_score

from polarized_vae.support.errors import InputError

_BINS = 20
_FACTOR_BINS = 10  # a factor with more distinct numbers is cut at its deciles
_TREES, _LEAVES = 30, 128
_FEWEST = 4


def mig(codes: Any, factors: Any) -> float:
    """The mutual information gap of `codes` [examples, dimensions] and `factors` [examples, factors].

    For each factor, it is the gap between the two dimensions that say most, as a share of its entropy.
    """
    codes, classes = _checked(codes, factors)
    binned = [np.digitize(own, np.histogram_bin_edges(own, _BINS)[:-1]) for own in codes.T]
    gaps = []
    for factor in classes:
        second, first = np.sort([mutual_info_score(factor, own) for own in binned])[-2:]
        gaps.append((first - second) / entropy(np.bincount(factor)))
    return float(np.mean(gaps))


def dci(codes: Any, factors: Any, *, boosted: bool = False, seed: int = 0) -> dict[str, float]:
    """`disentanglement`, `completeness` and `informativeness`, for the arguments of `mig`.

    Random forests learn from a random half of the examples, and are scored on the rest for informativeness.
    `boosted` takes disentanglement_lib's slower gradient boosting. One factor has no disentanglement.
    """
    importances, accuracy = _importances(*_checked(codes, factors), seed, boosted)
    return from_importances(importances) | {"informativeness": accuracy}


def score_disentanglement(codes: Mapping[str, np.ndarray], factors: Any, seed: int) -> dict[str, Any]:
    """Both, on the joined subspaces. `by_subspace` counts each subspace as one dimension."""
    joined = np.hstack(list(codes.values()))
    importances, accuracy = _importances(*_checked(joined, factors), seed)
    starts = np.cumsum([0, *(own.shape[1] for own in codes.values())])[:-1]
    return {
        "mig": mig(joined, factors),
        "dci": from_importances(importances) | {"informativeness": accuracy},
        "by_subspace": from_importances(np.add.reduceat(importances, starts)),
    }


def from_importances(importances: np.ndarray) -> dict[str, float]:
    """Of [dimensions, factors]: how far each dimension serves one factor, and each factor needs one."""
    scores = {}
    for name, matrix in {"disentanglement": importances, "completeness": importances.T}.items():
        if matrix.shape[1] > 1:
            purity = 1 - entropy(matrix + 1e-11, base=matrix.shape[1], axis=1)
            scores[name] = float(np.average(purity, weights=matrix.sum(1) if matrix.any() else None))
    return scores


def _importances(
    codes: np.ndarray, classes: list[np.ndarray], seed: int, boosted: bool = False
) -> tuple[np.ndarray, float]:
    fitting, testing = np.array_split(np.random.default_rng(seed).permutation(len(codes)), 2)
    # Every split may use any dimension: a forced choice among a few would credit those that say nothing.
    forest = RandomForestClassifier(_TREES, max_features=None, max_leaf_nodes=_LEAVES, random_state=seed)
    trees = GradientBoostingClassifier(random_state=seed) if boosted else forest
    importances, accuracies = [], []
    for factor in classes:
        importances.append(trees.fit(codes[fitting], factor[fitting]).feature_importances_)
        accuracies.append(trees.score(codes[testing], factor[testing]))
    return np.column_stack(importances), float(np.mean(accuracies))


def _checked(codes: Any, factors: Any) -> tuple[np.ndarray, list[np.ndarray]]:
    """The codes, and each factor as class numbers."""
    codes, factors = np.asarray(codes), np.asarray(factors, object)
    factors = factors[:, None] if factors.ndim == 1 else factors
    fitting = codes.ndim == factors.ndim == 2 and len(codes) == len(factors) >= _FEWEST
    if not (fitting and codes.shape[1] > 1 and factors.size):
        raise InputError(
            f"The codes and factors have the shapes {list(codes.shape)} and {list(factors.shape)}. Give "
            f"[examples, dimensions] and [examples, factors], with {_FEWEST}+ examples and 2+ dimensions."
        )
    if codes.dtype.kind not in "biuf" or not np.isfinite(codes).all():
        raise InputError("The codes are not all finite numbers. Leave out the examples that have others.")
    return codes.astype(float), [_classes(place, own) for place, own in enumerate(factors.T, 1)]


def _classes(place: int, factor: np.ndarray) -> np.ndarray:
    values = np.array(factor.tolist())
    if values.dtype.kind == "O" or any(isinstance(own, float) and not np.isfinite(own) for own in factor):
        raise InputError(f"Factor {place} has a blank. Leave out the examples that lack it.")
    if values.dtype.kind == "f" and len(np.unique(values)) > _FACTOR_BINS:
        edges = np.quantile(values, np.linspace(0, 1, _FACTOR_BINS + 1)[1:-1])
        values = np.digitize(values, edges, right=bool(edges[0] == values.min()))
    distinct, classes = np.unique(values, return_inverse=True)
    if len(distinct) < 2:
        raise InputError(f"Factor {place} is the same for every example. Leave it out.")
    return classes
