import logging

import numpy as np
import pytest

from polarized_vae.config import MiningConfig, SubspaceConfig
from polarized_vae.criteria import mine, mine_for_training
from polarized_vae.criteria.agreement import agreement
from polarized_vae.criteria.inspection import inspect_corpus
from polarized_vae.data import Corpus, Pairs


def reviews(size, seed=0):
    rng = np.random.default_rng(seed)
    stars, shops = rng.integers(1, 6, size), rng.integers(max(size // 10, 2), size=size)
    columns = {
        "stars": stars,
        "mood": stars > 3,
        "noisy_mood": (stars > 3) ^ (rng.random(size) < 0.25),
        "some_moods": np.where(rng.random(size) < 0.5, stars > 3, None),
        "shop": shops,
        "town": shops % 2,
        "late": rng.random(size) < 0.05,
        "spam": rng.random(size) < 0.05,
    }
    cells = {name: [None if each is None else str(each) for each in own] for name, own in columns.items()}
    return Corpus([f"review {index}" for index in range(size)], cells)


def between(first, second, corpus):
    return agreement(*(mine(criterion, corpus, MiningConfig()) for criterion in (first, second)))


@pytest.mark.parametrize(
    ("first", "second", "least", "most"),
    [
        ("label:mood", "label:mood", 0.999, 1),
        ("label:mood", "label:some_moods", 0.999, 1),
        ("label:mood", "value:stars", 0.55, 0.9),
        ("label:mood", "label:noisy_mood", 0.1, 0.4),
        ("label:shop", "label:town", 0.1, 0.2),  # one fixes the other, but says far more
        ("label:late", "label:spam", -0.15, 0.15),  # independent, though they coincide on most pairs
        ("label:town", "value:stars", -0.05, 0.05),
    ],
)
def test_agreement_is_corrected_for_chance(first, second, least, most):
    assert least <= between(first, second, reviews(500)) <= most


def test_criteria_of_listed_pairs_agree_if_they_list_the_same_pairs():
    left, texts = np.arange(0, 20_000, 2), [str(index) for index in range(20_000)]
    corpora = (
        Corpus(texts, pairs=Pairs.of(left, right, [""] * 10_000)) for right in (left + 1, left[::-1] + 1)
    )
    ours, theirs = (mine("pairs", corpus, MiningConfig()) for corpus in corpora)
    assert agreement(ours, ours) > 0.999
    assert abs(agreement(ours, theirs)) < 0.05


def test_independent_criteria_do_not_agree_by_luck_in_small_corpora():
    assert max(between("label:town", "label:mood", reviews(16, seed)) for seed in range(20)) < 0.5


def test_training_and_inspecting_warn_of_the_two_that_agree(caplog):
    criteria = {"rating": "value:stars", "place": "label:town", "feeling": "label:mood", "rest": "none"}
    subspaces = {name: SubspaceConfig(criterion=criterion) for name, criterion in criteria.items()}
    with caplog.at_level(logging.WARNING):
        mine_for_training(subspaces, reviews(200))
    [warning] = caplog.messages
    assert "rating and feeling largely agree" in warning
    assert list(inspect_corpus(reviews(200), subspaces, []).lines())[-1] == f"Warning: {warning}"
