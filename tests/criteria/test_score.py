import math
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from polarized_vae.config import Config, MiningConfig, SubspaceConfig
from polarized_vae.criteria import NothingMined, mine
from polarized_vae.data import Corpus, Pairs
from polarized_vae.proximity import PROXIMITIES, Gaussian
from polarized_vae.support.errors import InputError
from polarized_vae.text.sequences import Sequences
from polarized_vae.training import proximity_loss as losses
from polarized_vae.training.batches import GradedPairs, Tuples, make_batch, sampler_of
from polarized_vae.training.dataset import Split


def graded(*cells):
    """Pair i is of the examples 2i and 2i + 1."""
    left = 2 * np.arange(len(cells))
    pairs = Pairs.of(left, left + 1, [""] * len(cells), {"score": list(cells)})
    return Corpus(
        [f"example {index}" for index in range(2 * len(cells))], {"id": [None] * 2 * len(cells)}, pairs
    )


def test_high_grades_are_positives_low_ones_hard_negatives_and_middling_ones_neither():
    relation = mine("score:score", graded("0", "1", "2,5", "4", "5", None), MiningConfig(alike=4, unlike=1))
    left = 2 * np.arange(6)
    assert relation.positives.counts[left].tolist() == [0, 0, 0, 1, 1, 0]
    assert relation.hard_negatives.counts[left].tolist() == [1, 1, 0, 0, 0, 0]
    assert relation.unlike(left, left + 1).diagonal().tolist() == [True, True, False, False, False, True]
    assert "1 pairs have no score" in relation.remarks[1]


@pytest.mark.parametrize(
    ("grades", "positives"),
    [(range(10), 4), (np.arange(10) * 1e-3 - 7, 4), ([0] * 9 + [1], 1), ([0, 1, 1, 1], 3)],
)
def test_by_default_the_top_third_are_positives_in_any_unit(grades, positives):
    relation = mine("score:score", graded(*map(str, grades)), MiningConfig())
    assert relation.positives.counts[::2].tolist() == [0] * (len(grades) - positives) + [1] * positives


def test_a_batch_holds_a_graded_partner_of_every_anchor_that_has_one():
    corpus = graded("0", "1", "2", "3", None)
    inputs = Sequences.from_lists([index] for index in range(10))
    split = Split(corpus, inputs, {"meaning": mine("score:score", corpus, MiningConfig())})
    config = Config(subspaces={"meaning": SubspaceConfig(criterion="score:score")})
    for anchors, expected in [
        ([8, 7, 0, 2], [(7, 6, 3), (0, 1, 0), (2, 3, 1)]),
        ([1, 2], [(1, 0, 0), (2, 3, 1)]),
    ]:
        batch = make_batch(
            split, sampler_of(split, config), np.array(anchors), config, np.random.default_rng(0)
        )
        examples, pairs = batch.inputs["meaning"].starts, batch.tuples["meaning"].graded
        assert (
            list(zip(examples[pairs.anchors], examples[pairs.partners], pairs.grades, strict=True))
            == expected
        )


@pytest.mark.parametrize("proximity", PROXIMITIES)
def test_the_ranking_loss_equals_a_naive_loop_and_is_added_to_the_usual_one(proximity):
    torch.manual_seed(0)
    posteriors = Gaussian(*(0.5 * torch.randn(2, 10, 4, dtype=torch.float64)))
    subspace = SimpleNamespace(
        config=SubspaceConfig(loss="infonce", temperature=0.3), proximity=PROXIMITIES[proximity]
    )
    pairs = GradedPairs(np.arange(5), np.array([9, 8, 7, 6, 6]), np.array([0.5, 4, 4, 2, 3.2]))
    distances = [
        subspace.proximity(posteriors.at(anchor), posteriors.at(partner)).item()
        for anchor, partner in zip(pairs.anchors, pairs.partners, strict=True)
    ]
    total = weights = 0
    for higher, near in zip(pairs.grades, distances, strict=True):
        for lower, far in zip(pairs.grades, distances, strict=True):
            if higher > lower:
                total += (higher - lower) * math.log(1 + math.exp((near - far) / 0.3))
                weights += higher - lower

    triplet = np.array([1]), np.array([8]), np.arange(10)[None] > 8, np.array([-1])
    alone = losses.proximity_loss(subspace, posteriors, Tuples(*(part[:0] for part in triplet), pairs))
    usual = losses.proximity_loss(subspace, posteriors, Tuples(*triplet))
    both = losses.proximity_loss(subspace, posteriors, Tuples(*triplet, pairs))
    assert alone.item() == pytest.approx(total / weights)
    assert both.item() == pytest.approx((alone + losses._BESIDE_GRADES * usual).item())


@pytest.mark.parametrize(
    ("criterion", "corpus", "error", "message"),
    [
        ("score:scor", graded("1", "2"), InputError, "Did you mean 'score'"),
        ("score:id", graded("1", "2"), InputError, "describes examples, not pairs. Use 'value:id'"),
        ("label:score", graded("1", "2"), InputError, "describes pairs, not examples. Use 'score:score'"),
        ("score:score", Corpus(["a", "b"]), InputError, "no pairs to take 'score' from"),
        ("score:score", graded("1", "high"), InputError, "'high' in the column 'score' is not a number"),
        ("score:score", graded("3", "3"), NothingMined, "do not differ in 'score'"),
    ],
)
def test_a_mistake_is_refused_with_its_mend(criterion, corpus, error, message):
    with pytest.raises(error, match=message):
        mine(criterion, corpus, MiningConfig())
