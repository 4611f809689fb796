import numpy as np
import pytest
import zss

from polarized_vae.syntax.distance import Forest, tree_distance
from polarized_vae.syntax.tree import MAX_DEPTH, read_tree


def test_distances_equal_zss_on_random_trees(random_trees):
    left, right = np.random.default_rng(0).integers(len(random_trees), size=(2, 200))
    expected = [
        zss.simple_distance(
            random_trees[a], random_trees[b], lambda n: n.children, lambda n: n.label, str.__ne__
        )
        for a, b in zip(left, right, strict=True)
    ]
    assert Forest(iter(random_trees)).distances(left, right).tolist() == expected


def test_work_shared_between_threads_comes_back_in_order(random_trees):
    forest, indices = Forest(random_trees), np.arange(len(random_trees))
    row_by_row = [forest.distances(np.full_like(indices, row), indices) for row in indices]
    np.testing.assert_array_equal(forest.distances(indices[:, None], indices), row_by_row)


def test_tags_count_and_words_do_not():
    dog = read_tree("(ROOT (NP (NN dog)))")
    assert tree_distance(dog, read_tree("(ROOT (NP (NN cat)))")) == 0
    assert tree_distance(dog, read_tree("(ROOT (NP (NNS dog)))")) == 1


def test_the_deepest_tree_is_its_size_away_from_the_bare_root():
    deepest = read_tree("(ROOT " * MAX_DEPTH + "a" + ")" * MAX_DEPTH)
    assert tree_distance(deepest, read_tree("(ROOT)")) == MAX_DEPTH - 1


def test_no_pairs_give_no_distances():
    assert Forest([]).distances(np.array([]), np.array([])).shape == (0,)


@pytest.mark.parametrize("index", [-1, 2])
def test_an_index_outside_the_forest_is_refused(random_trees, index):
    with pytest.raises(IndexError):
        Forest(random_trees[:2]).distances(np.array([0]), np.array([index]))
