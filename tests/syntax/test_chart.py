import itertools

import numpy as np
import pytest
from scipy.special import softmax

from polarized_vae.syntax.chart import best_brackets, bracket_marginals, span_bounds, span_index


def every_bracketing(length):
    """[sets, spans]: each set of spans in which no two cross."""
    starts, ends = span_bounds(length)
    crosses = (starts[:, None] < starts) & (starts < ends[:, None]) & (ends[:, None] < ends)
    sets = np.array(list(itertools.product([0, 1], repeat=len(starts))))
    return sets[((sets @ crosses) * sets).sum(axis=1) == 0]


def random_scores(length):
    return np.random.default_rng(length).normal(0, 2, (20, length * (length + 1) // 2)).astype(np.float32)


def test_span_index_follows_the_order_of_span_bounds():
    assert [span_index(start, end, 6) for start, end in zip(*span_bounds(6), strict=True)] == list(range(21))


@pytest.mark.parametrize("length", [1, 2, 5])
def test_cky_finds_what_exhaustive_search_finds(length):
    sets, scores = every_bracketing(length), random_scores(length)
    sets = sets[sets[:, span_index(0, length, length)] == 1]
    np.testing.assert_array_equal(best_brackets(scores, length), sets[(scores @ sets.T).argmax(axis=1)])


@pytest.mark.parametrize("scale", [1, 500])
@pytest.mark.parametrize("length", [1, 2, 5])
def test_marginals_equal_those_by_enumeration(length, scale):
    sets, scores = every_bracketing(length), scale * random_scores(length)
    expected = softmax(scores @ sets.T, axis=1) @ sets
    np.testing.assert_allclose(bracket_marginals(scores, length), expected, atol=1e-5)
