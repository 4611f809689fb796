"""What probes still read from vectors."""

from collections.abc import Mapping

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import paired_cosine_distances
from sklearn.model_selection import GridSearchCV
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from polarized_vae.data import Corpus

MLP_SEEDS = 3

Probed = tuple[np.ndarray, Corpus]


def linear_probes(train: Probed, scored: Probed) -> dict[str, float]:
    """Accuracy in percent for each label. The penalty is cross-validated on `train`."""
    search = GridSearchCV(LogisticRegression(max_iter=1000), {"C": [0.001, 0.01, 0.1, 1]}, cv=3)
    probe = make_pipeline(StandardScaler(), search)
    return {label: _accuracy(probe, label, train, scored) for label in ("sentiment", "topic")}


def mlp_probe(train: Probed, scored: Probed) -> Mapping[str, list[float]]:
    probes = (
        MLPClassifier((128,), learning_rate_init=0.003, max_iter=60, random_state=seed)
        for seed in range(MLP_SEEDS)
    )
    return {"mlp": [_accuracy(probe, "sentiment", train, scored) for probe in probes]}


def mean_cosine(before: np.ndarray, after: np.ndarray) -> float:
    return 1 - float(paired_cosine_distances(before, after).mean())


def commonest(corpus: Corpus) -> dict[str, float]:
    """The accuracy of always giving the commonest label."""
    return {name: 100 * max(map(own.count, set(own))) / len(own) for name, own in corpus.columns.items()}


def _accuracy(probe, label: str, train: Probed, scored: Probed) -> float:
    return 100 * probe.fit(train[0], train[1].columns[label]).score(scored[0], scored[1].columns[label])
