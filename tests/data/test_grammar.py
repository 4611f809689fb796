from itertools import combinations

import numpy as np
import pytest

from polarized_vae.data import grammar_corpus
from polarized_vae.data.grammar import NOUNS, STRUCTURES, VERBS
from polarized_vae.syntax.distance import tree_distance
from polarized_vae.syntax.tree import read_tree
from polarized_vae.syntax.words import split_words

VERB_OF = {form: verb.base for verb in VERBS for form in verb}


def structure(sentence):
    return tuple("_" if word in NOUNS or word in VERB_OF else word for word in split_words(sentence))


def meaning(sentence):
    words = split_words(sentence)
    nouns = [word for word in words if word in NOUNS]
    agent, patient = nouns[::-1] if "by" in words or "As" in words else nouns
    return agent, next(VERB_OF[word] for word in words if word in VERB_OF), patient


@pytest.fixture(scope="module", params=[False, True], ids=["full", "small"])
def grammar(request):
    return grammar_corpus(small=request.param)


def test_a_reference_is_the_text_in_the_exemplars_structure_and_is_never_seen(grammar):
    seen = {*grammar.train.examples, *grammar.dev.examples}
    assert len(set(grammar.transfers)) == 500
    for text, syntax, reference in grammar.transfers:
        assert reference not in seen
        assert meaning(reference) == meaning(text) != meaning(syntax)
        assert structure(reference) == structure(syntax) != structure(text)


def test_pairs_join_every_two_sayings_of_a_meaning(grammar):
    texts, pairs = grammar.dev.examples, grammar.dev.pairs
    expected = {
        (i, j) for i, j in combinations(range(len(texts)), 2) if meaning(texts[i]) == meaning(texts[j])
    }
    entailed = pairs.labels == "entailment"
    assert set(zip(pairs.left[entailed], pairs.right[entailed], strict=True)) == expected
    assert not set(texts) & set(grammar.train.examples)


def test_a_contradiction_has_the_same_verb_and_swapped_roles(grammar):
    texts, pairs = grammar.train.examples, grammar.train.pairs
    contradictions = np.flatnonzero(pairs.labels == "contradiction")[::37]
    assert len(contradictions)
    for pair in contradictions:
        assert tuple(meaning(texts[pairs.left[pair]])) == tuple(meaning(texts[pairs.right[pair]]))[::-1]


def test_each_structure_has_one_tree_far_from_the_others(grammar):
    trees = {}
    for text, brackets in zip(grammar.train.examples, grammar.train.columns["tree"], strict=True):
        tree = read_tree(brackets)
        assert tree.words() == split_words(text)
        assert trees.setdefault(structure(text), tree).preorder_labels() == tree.preorder_labels()
    assert len(trees) == len(STRUCTURES)
    assert min(tree_distance(a, b) for a, b in combinations(trees.values(), 2)) >= 5


def test_the_seed_settles_the_split():
    first, again, other = (grammar_corpus(seed, small=True).transfers for seed in (1, 1, 2))
    assert first == again != other
