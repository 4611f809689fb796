import numpy as np
import pytest

from polarized_vae.data import Corpus, Pairs
from polarized_vae.recipes import resolve_config
from polarized_vae.training.batches import Batches
from polarized_vae.training.dataset import prepare

# Sentence n has 1 + n % 10 words, and its first word tells which it is. Only the first 40 have a positive.
TEXTS = [f"w{n}" + " la" * (n % 10) for n in range(103)]
PAIRS = Pairs.of([*range(20), *range(20)], range(20, 60), ["entailment"] * 20 + ["contradiction"] * 20)
SETTINGS = [
    "text.min_count=1",
    "text.learn_spans=true",
    "training.batch_size=16",
    "subspaces.semantics.mined_negative=true",
]
CONFIG = resolve_config("paper-len", settings=[*SETTINGS, "subspaces.syntax.mining={alike: 1, unlike: 4}"])


@pytest.fixture(scope="module")
def dataset():
    return prepare(Corpus(TEXTS, pairs=PAIRS), Corpus(["w1 w2"]), [], CONFIG)


def numbers(dataset, sequences):
    return np.array([int(dataset.codec.decode([word])[1:]) for word in sequences.ids[sequences.starts]])


@pytest.mark.parametrize("processes", [1, 3])
def test_an_epoch_reconstructs_every_example_once_with_a_positive_or_not(dataset, processes):
    group = [Batches(dataset.train, CONFIG, rank, processes) for rank in range(processes)]
    seen = [numbers(dataset, batches[step].anchors) for batches in group for step in range(batches.per_epoch)]
    assert sorted(np.concatenate(seen)) == list(range(103))
    assert max(map(len, seen)) <= 16


def test_each_epoch_has_its_own_order(dataset):
    batches = Batches(dataset.train, CONFIG)
    assert set(batches.anchors(0)) != set(batches.anchors(batches.per_epoch))


def test_every_anchor_gets_a_true_positive_and_true_negatives_by_length(dataset):
    for step in range(7):
        batch = Batches(dataset.train, CONFIG)[step]
        lengths, tuples = batch.inputs["syntax"].lengths, batch.tuples["syntax"]
        assert len(tuples.anchors) == len(batch.anchors)
        assert (abs(lengths[tuples.anchors] - lengths[tuples.positives]) <= 1).all()
        assert (tuples.unlike == (abs(lengths[tuples.anchors, None] - lengths) >= 4)).all()


def test_positives_and_contradictions_belong_to_their_own_anchor(dataset):
    batch = Batches(dataset.train, CONFIG)[0]
    rows, tuples = numbers(dataset, batch.inputs["semantics"]), batch.tuples["semantics"]
    anchors, has_mined = rows[tuples.anchors], tuples.mined >= 0
    assert (rows[tuples.positives] == (anchors + 20) % 40).all()
    assert has_mined.any()
    assert (has_mined == (anchors < 20)).all()
    assert (rows[tuples.mined[has_mined]] == anchors[has_mined] + 40).all()
    assert not tuples.unlike[np.arange(len(anchors)), tuples.positives].any()
