import numpy as np
import pytest
from sklearn.decomposition import PCA

from polarized_vae.web.maps import column, lay_out


def test_the_principal_components_are_those_of_scikit_learn():
    codes = np.random.default_rng(0).normal(size=(50, 4)) * [1, 5, 3, 0.5]
    ours, theirs = lay_out(codes, "kl", "pca"), PCA(2).fit_transform(codes)
    assert [abs(np.corrcoef(ours[:, axis], theirs[:, axis])[0, 1]) for axis in (0, 1)] == pytest.approx(
        [1, 1]
    )


@pytest.mark.parametrize("layout", ["tsne", "pca"])
@pytest.mark.parametrize(
    "codes", [np.ones((1, 3)), np.zeros((9, 3)), np.eye(2).repeat(4, 0), np.arange(6.0)[:, None]]
)
def test_even_equal_codes_get_places_of_their_own(codes, layout):
    points = lay_out(codes, "cosine", layout)
    assert len(np.unique(points.round(2), axis=0)) == len(codes)
    assert (np.abs(points - 0.5) <= 0.5001).all()


def test_only_many_different_numbers_make_a_scale():
    prices = [f"{number},5" for number in range(20)]
    assert column("price", [None, *prices]).values[:3] == [None, 0.5, 1.5]
    assert column("price", ["free", *prices]).kind == column("stars", ["1", "5"] * 20).kind == "labels"
