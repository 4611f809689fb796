import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein

from polarized_vae.config import MiningConfig
from polarized_vae.criteria import mine
from polarized_vae.data import Corpus, grammar_corpus
from polarized_vae.syntax.distance import Forest
from polarized_vae.syntax.tree import read_tree

FLAT, NESTED = "(S (A (B x)) (C x) (D x))", "(S (A (B (C (D x)))))"  # the same labels in preorder
FAR = "(Q (E x) (F x) (G x) (H x))"


def with_trees(trees):
    return Corpus([f"sentence {index}" for index in range(len(trees))], {"tree": trees})


def random_tree(rng, depth=3):
    if depth == 0 or (depth < 3 and rng.random() < 0.4):
        return f"({'DNV'[rng.integers(3)]} w{rng.integers(99)})"
    children = " ".join(random_tree(rng, depth - 1) for _ in range(rng.integers(1, 3)))
    return f"({'SP'[rng.integers(2)]} {children})"


def test_positives_are_near_the_true_nearest_and_negatives_are_truly_far():
    rng = np.random.default_rng(0)
    brackets = [random_tree(rng) for _ in range(300)]
    trees, everyone = [read_tree(tree) for tree in brackets], np.arange(300)
    relation = mine("tree", with_trees(brackets), MiningConfig(alike=3, unlike=6, positives=4))
    distances = Forest(trees).distances(everyone[:, None], everyone)

    exact = 0
    for anchor in everyone:
        found = distances[anchor, relation.positives[anchor]].tolist()
        assert found == sorted(found) and max(found, default=0) <= 3
        exact += found == sorted(d for d in np.delete(distances[anchor], anchor) if d <= 3)[:4]
    assert exact >= 0.9 * 300

    labels = [tree.preorder_labels() for tree in trees]
    unlike = relation.unlike(everyone[:20], everyone)
    assert unlike.tolist() == [[Levenshtein.distance(a, b) >= 6 for b in labels] for a in labels[:20]]
    assert distances[:20][unlike].min() >= 6


def test_equal_labels_in_another_shape_are_not_alike():
    relation = mine("tree", with_trees([FLAT, NESTED, FLAT, FAR]), MiningConfig(alike=1, unlike=4))
    assert [relation.positives[index].tolist() for index in range(4)] == [[2], [], [0], []]


def test_members_of_a_big_group_get_different_positives():
    corpus = grammar_corpus(small=True).train
    positives = mine("tree", corpus, MiningConfig(alike=0, unlike=5)).positives
    assert (positives.counts == 8).all()
    assert len(set(positives.indices)) > 0.95 * len(corpus)


@pytest.mark.parametrize("columns", [{}, {"tree": [FLAT, FLAT, None]}])
def test_unless_every_example_has_a_tree_the_parser_parses_all(columns, monkeypatch):
    monkeypatch.setattr("polarized_vae.syntax.parser.parse_cached", lambda texts, folder: [FLAT, FAR, FAR])
    relation = mine("tree", Corpus(list("abc"), columns), MiningConfig(alike=1, unlike=4))
    assert [relation.positives[index].tolist() for index in range(3)] == [[], [2], [1]]
