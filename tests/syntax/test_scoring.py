from collections import Counter

import nltk
import pytest

from polarized_vae.support.errors import InputError
from polarized_vae.syntax.scoring import score_trees
from polarized_vae.syntax.tree import read_tree


def nltk_brackets(tree):
    theirs = nltk.Tree.fromstring(str(tree))
    for number, position in enumerate(theirs.treepositions("leaves")):
        theirs[position] = number
    return Counter((node.label(), *node.leaves()) for node in theirs[0].subtrees() if node.height() > 2)


def test_counts_agree_with_brackets_listed_by_nltk(random_trees):
    pairs = [
        (a, b) for a in random_trees for b in random_trees if a != b and len(a.words()) == len(b.words())
    ]
    pairs = pairs[::3]
    matched = sum((nltk_brackets(a) & nltk_brackets(b)).total() for a, b in pairs)
    wanted, found = (sum(nltk_brackets(tree).total() for tree in side) for side in zip(*pairs, strict=True))
    scores = score_trees(*zip(*pairs, strict=True))
    assert 0 < matched < wanted != found
    expected = (100 * matched / found, 100 * matched / wanted, 200 * matched / (found + wanted))
    assert (scores.precision, scores.recall, scores.f1) == pytest.approx(expected, abs=0.01)


def test_punctuation_is_ignored_and_particles_count_as_adverbs():
    gold = read_tree("(ROOT (S (VP (VB Sit) (PRT (RP down))) (. !)))")
    guess = read_tree("(ROOT (S (VP (VB Sit) (ADVP (RB down) (X (NN !))))))")
    scores = score_trees([gold], [guess])
    assert (scores.f1, scores.exact, scores.tagging) == (100, 100, 50)


def test_trees_of_unequal_length_are_refused():
    with pytest.raises(InputError, match="sentence 1"):
        score_trees([read_tree("(NP (NN a))")], [read_tree("(NP (NN a) (NN b))")])
