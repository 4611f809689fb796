"""A subspace with no criterion must not keep a label that another subspace is there to steer."""

import numpy as np
import pytest
import torch
from sklearn import datasets
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from polarized_vae import train
from polarized_vae.training.independence import dependence


def test_dependence_is_the_inner_product_of_u_centred_distances():
    torch.manual_seed(0)
    codes, others = torch.randn(7, 3), torch.nn.functional.normalize(torch.randn(7, 2))

    def centred(points, i, j):
        d = torch.cdist(points, points)
        return d[i, j] - d[i].sum() / 5 - d[:, j].sum() / 5 + d.sum() / 30

    pairs = [(i, j) for i in range(7) for j in range(7) if i != j]
    expected = sum(centred(codes, *pair) * centred(others, *pair) for pair in pairs) / (7 * 4)
    assert dependence(codes, others).item() == pytest.approx(expected.item(), abs=1e-6)


def steering_scores(name, seed=0, **arguments):
    """The share of held-out rows that reach another class, and how much of the rest they keep.

    The rest is a row's offset from its class's mean: the score is its correlation before and after.
    """
    rows, classes = getattr(datasets, f"load_{name}")(return_X_y=True)
    seen, unseen, known, own = train_test_split(rows, classes, stratify=classes, random_state=seed)
    judge = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)).fit(seen, known)
    data, subspaces = (
        {"x": seen, "kind": [f"c{each}" for each in known]},
        {"kind": "label:kind", "rest": "none"},
    )
    model = train(data, subspaces=subspaces, device="cpu", verbose=False, **arguments)
    wanted = (own + 1) % len(judge.classes_)
    outputs = np.stack(model.transfer(unseen, to={"kind": [f"c{each}" for each in wanted]}))
    means = np.stack([seen[known == each].mean(0) for each in judge.classes_])
    before, after = ((unseen - means[own]) / judge[0].scale_, (outputs - means[wanted]) / judge[0].scale_)
    return (judge.predict(outputs) == wanted).mean(), np.corrcoef(before.ravel(), after.ravel())[0, 1]


@pytest.mark.parametrize(("name", "least_kept"), [("breast_cancer", 0.6), ("wine", 0.6), ("digits", 0.3)])
def test_steering_beside_a_free_subspace_reaches_the_class_and_keeps_the_rest(name, least_kept):
    reached, kept = steering_scores(name, max_steps=800)
    assert reached >= 0.9
    assert kept >= least_kept
