import numpy as np
import pytest

from polarized_vae.config import MiningConfig
from polarized_vae.criteria import NothingMined, mine
from polarized_vae.data import Corpus, Pairs


def mined(*pairs, **settings):
    corpus = Corpus(list("abcdef"), pairs=Pairs.of(*zip(*pairs, strict=True)))
    return mine("entailment", corpus, MiningConfig(**settings))


def negatives(relation, anchor):
    return np.flatnonzero(relation.unlike(np.array([anchor]), np.arange(6))[0]).tolist()


def test_entailment_goes_both_ways_and_contradictions_are_hard_negatives():
    relation = mined((0, 1, "entailment"), (1, 0, "entailment"), (0, 2, "contradiction"), (0, 3, "neutral"))
    assert [relation.positives[index].tolist() for index in range(4)] == [[1], [0], [], []]
    assert [relation.hard_negatives[index].tolist() for index in range(4)] == [[2], [], [0], []]
    assert negatives(relation, 0) == [2, 3, 4, 5]


def test_hypotheses_of_one_premise_are_not_negatives_unless_they_contradict():
    relation = mined(*((0, index, "entailment") for index in (1, 2, 3)), (1, 3, "contradiction"))
    assert negatives(relation, 1) == [3, 4, 5]
    assert negatives(relation, 2) == [4, 5]


def test_an_entailment_beyond_the_limit_or_also_labelled_contradiction_is_never_a_negative():
    relation = mined(*((0, index, "entailment") for index in (1, 2, 3)), (2, 0, "contradiction"), positives=1)
    assert len(relation.positives[0]) == 1
    assert negatives(relation, 0) == [4, 5]
    assert not relation.hard_negatives.counts.any()


def test_other_labels_are_named_when_none_is_entailment():
    with pytest.raises(NothingMined, match="labels found: 0, 2"):
        mined((0, 1, "0"), (0, 2, "2"))
