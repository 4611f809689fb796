"""The plain side of the leak matrix: how well each subspace gives a label, a number or a pair's grade."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from scipy.stats import spearmanr
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, normalize

from polarized_vae.criteria import values_of
from polarized_vae.criteria.base.columns import pair_column
from polarized_vae.criteria.value import numbers_in
from polarized_vae.data import Corpus
from polarized_vae.evaluation.probes.logistic import logistic_regression
from polarized_vae.evaluation.probes.probe import linear_r2
from polarized_vae.evaluation.scorable import Scorable, inputs_of, posterior_means
from polarized_vae.support.errors import MissingSource

_FEWEST = 10  # examples with a value in each half, or graded pairs
_MOST_PAIRS = 10_000


def read_out_values(
    criteria: Iterable[str], sample: Corpus, codes: Mapping[str, np.ndarray], held_out: np.ndarray
) -> dict[str, Any]:
    """`accuracy` of each label and `r2` of each number, by subspace, and each label's `majority` share."""
    scores: dict[str, Any] = {"accuracy": {}, "majority": {}, "r2": {}}
    for criterion in (name for name in criteria if name.startswith(("label:", "value:", "custom:"))):
        try:
            values = values_of(criterion, sample) or []
        except MissingSource:  # the criterion's probe has said so
            continue
        if not values:  # a function of pairs, or one that is not at hand
            continue
        known = np.array([value is not None for value in values])
        truth, testing = np.array([value for value in values if value is not None]), held_out[known]
        if min(testing.sum(), (~testing).sum()) < _FEWEST or len(set(truth[~testing])) < 2:
            continue
        if truth.dtype.kind == "f":
            scores["r2"][criterion] = {name: linear_r2(z[known], truth, testing) for name, z in codes.items()}
            continue
        scores["accuracy"][criterion] = {
            name: _accuracy(z[known], truth, testing) for name, z in codes.items()
        }
        scores["majority"][criterion] = float(np.unique_counts(truth[testing]).counts.max() / testing.sum())
    return scores


def grade_correlations(
    model: Scorable, corpus: Corpus, criteria: Iterable[str], seed: int
) -> dict[str, dict[str, float]]:
    """For each `score:` criterion and subspace, Spearman's correlation of pairs' cosines and grades."""
    found = {}
    for criterion in (name for name in criteria if name.startswith("score:")):
        column = criterion.removeprefix("score:")
        try:
            cells, hint = pair_column(column, corpus), "Correct it, or leave it blank."
            grades = np.array(numbers_in(cells, column, hint, corpus.pairs.places), float)
        except MissingSource:
            continue
        rows = np.random.default_rng(seed).permutation(np.flatnonzero(~np.isnan(grades)))[:_MOST_PAIRS]
        if len(rows) >= _FEWEST:
            left, right = (
                posterior_means(model.posteriors(inputs_of(corpus, ends[rows])))
                for ends in (corpus.pairs.left, corpus.pairs.right)
            )
            cosines = {name: (normalize(left[name]) * normalize(right[name])).sum(axis=1) for name in left}
            found[criterion] = {name: _spearman(cosine, grades[rows]) for name, cosine in cosines.items()}
    return found


def _accuracy(codes: np.ndarray, labels: np.ndarray, testing: np.ndarray) -> float:
    probe = make_pipeline(StandardScaler(), logistic_regression())
    return float(probe.fit(codes[~testing], labels[~testing]).score(codes[testing], labels[testing]))


def _spearman(cosines: np.ndarray, grades: np.ndarray) -> float:
    return float(spearmanr(cosines, grades).statistic) if np.ptp(cosines) and np.ptp(grades) else 0.0
