import numpy as np
import pytest

from polarized_vae import InputError
from polarized_vae.config import MiningConfig
from polarized_vae.data import Corpus
from polarized_vae.evaluation import dci, mig, score_model
from polarized_vae.evaluation.metrics.disentanglement import from_importances


def factored(mixing):
    rng = np.random.default_rng(0)
    factors = rng.integers(0, [2, 3, 4], (600, 3))
    return factors @ (np.eye(3, 5) + mixing * rng.normal(size=(3, 5))) + 0.1 * rng.normal(
        size=(600, 5)
    ), factors


# From disentanglement_lib 1.5: _compute_mig with 20 bins, and _compute_dci on two halves.
@pytest.mark.parametrize(
    ("mixing", "their_mig", "their_dci"),
    [
        (0, 0.9662774, [1.0, 1.0, 1.0]),
        (0.3, 0.5589944, [1.0, 1.0, 0.998]),
        (1, 0.3428905, [0.949, 0.842, 0.997]),
    ],
)
def test_they_agree_with_disentanglement_lib(mixing, their_mig, their_dci):
    assert mig(*factored(mixing)) == pytest.approx(their_mig, abs=1e-6)
    assert list(dci(*factored(mixing)).values()) == pytest.approx(their_dci, abs=0.08)


def test_with_boosting_dci_is_that_of_disentanglement_lib():
    assert list(dci(*factored(1), boosted=True).values()) == pytest.approx([0.949, 0.842, 0.997], abs=0.005)


def test_the_formulas_of_dci_give_the_values_of_disentanglement_lib():
    importances = np.random.default_rng(0).random((5, 3)) ** 4
    assert list(from_importances(importances).values()) == pytest.approx([0.38377, 0.3452027], abs=1e-6)


def test_labels_and_continuous_factors_are_taken_and_one_factor_has_no_disentanglement():
    codes, factors = factored(0)
    assert mig(codes, np.array(["a", "b"])[factors[:, 0]]) == mig(codes, factors[:, :1])
    assert mig(codes, codes[:, 4]) > 0.6
    assert list(dci(codes, factors[:, 0])) == ["completeness", "informativeness"]


@pytest.mark.parametrize(
    ("factors", "message"),
    [
        ([0, 1], r"\[4, 4\] and \[2, 1\]"),
        ([1] * 4, "the same"),
        (["a", "b", None, "a"], "blank"),
        (["a", "b", np.nan, "a"], "blank"),
    ],
)
def test_bad_factors_are_refused(factors, message):
    with pytest.raises(InputError, match=message):
        mig(np.eye(4), factors)


def test_a_factor_that_fills_its_subspace_is_complete_only_by_subspace(stand_in):
    names = [str(number) for number in range(200)]
    columns = {"a": [str(n % 4) for n in range(200)], "b": [str(n % 5) for n in range(199)] + [None]}
    model = stand_in(
        a=lambda name: [int(name) % 2, int(name) % 4 // 2 * 1.0], b=lambda name: [int(name) % 5, 1.0]
    )
    criteria = dict.fromkeys(["label:a", "value:b"], MiningConfig())
    scores = score_model(model, names, Corpus(names, columns, medium="vectors"), criteria, None)[
        "disentanglement"
    ]
    assert scores["by_subspace"] == pytest.approx({"disentanglement": 1, "completeness": 1})
    assert scores["dci"]["completeness"] < 0.8 and scores["examples"] == 199
