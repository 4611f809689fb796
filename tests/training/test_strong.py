from itertools import permutations

import numpy as np
import pytest
import torch

from polarized_vae import PolarizedVAE, train
from polarized_vae.config import TrainingConfig
from polarized_vae.data import Corpus
from polarized_vae.recipes import resolve_config
from polarized_vae.text.copying.balancing import constructions
from polarized_vae.training.batches import Batches
from polarized_vae.training.dataset import prepare
from polarized_vae.training.loop import new_network
from polarized_vae.training.objective import Objective
from polarized_vae.training.step import Learner, learning_rate, seed_noise

NARROW = {
    "decoder": {"hidden_size": 32, "embedding_size": 16},
    "subspaces.syntax.encoder": {"hidden_size": 16, "embedding_size": 16},
    "subspaces.syntax.mining": {"alike": 0, "unlike": 1},
    "training.batch_size": 16,
}


def narrow(settings=None):
    return resolve_config("strong", settings=NARROW | (settings or {}))


@pytest.fixture(scope="module")
def dataset(small_grammar):
    return prepare(small_grammar.train, small_grammar.dev, [], narrow())


def test_a_share_of_anchors_is_decoded_from_its_positive(dataset):
    config = narrow({"training.batch_size": 200, "training.balance_constructions": False})
    batch = Batches(dataset.train, config)[0]
    for name, subspace in config.subspaces.items():
        tuples, code_rows = batch.tuples[name], batch.code_rows[name]
        swapped = code_rows[tuples.anchors] == tuples.positives
        assert swapped.mean() == pytest.approx(subspace.from_positive, abs=0.1)
        assert (code_rows != np.arange(len(code_rows))).sum() == swapped.sum()


def test_balancing_repeats_rare_constructions_and_keeps_their_positives_alike(monkeypatch):
    monkeypatch.setattr("polarized_vae.text.copying.balancing._FEWEST_REPEATED", 1)
    nouns = [f"{size} {noun}" for size in ("big", "small", "young") for noun in ("dog", "cat", "boy", "girl")]
    pairs = list(permutations(nouns, 2))
    actives = [
        f"The {a} is {verb} at the {b}." for a, b in pairs for verb in ("looking", "smiling", "yelling")
    ]
    passive = "The big dog is pushed by the big cat."  # its only near trees are actives
    settings = {
        "subspaces.syntax.mining": {"alike": 4, "unlike": 5},
        "subspaces.semantics.criterion": "overlap",
        "training.batch_size": 500,  # so that every anchor has a negative
    }
    corpus = Corpus([passive, *actives, *(f"A {noun}." for noun in nouns)])
    split = prepare(
        corpus, Corpus(["A horse.", "The man is waving at the crowd."]), [], narrow(settings)
    ).train

    def epoch(balance):
        batches = Batches(split, narrow(settings | {"training.balance_constructions": balance}))
        steps = [batches[step] for step in range(batches.per_epoch)]
        of_positives = [
            (batch.inputs["syntax"], batch.tuples["syntax"]) for batch in steps if "syntax" in batch.tuples
        ]
        crossed = sum(
            (constructions(rows)[tuples.anchors] != constructions(rows)[tuples.positives]).sum()
            for rows, tuples in of_positives
        )
        return np.bincount(np.concatenate([batch.examples for batch in steps])), crossed

    (plain, crossed), (balanced, still_crossed) = epoch(False), epoch(True)
    assert (set(plain), balanced[:2].tolist()) == ({1}, [8, 1])
    assert crossed > still_crossed == 0


@pytest.mark.parametrize("task", ["bag_of_words", "word_position", "tree"])
def test_a_multitask_loss_reaches_only_its_own_encoder(dataset, task):
    gradients = []
    for weight in (0, 1):
        config = narrow({f"subspaces.syntax.multitask.{task}": weight, "subspaces.semantics.memory": None})
        objective = Objective(new_network(dataset, config))
        objective.network.decoder.sampler = None
        seed_noise(0, torch.device("cpu"))
        objective(Batches(dataset.train, config)[0], 1.0)[0].backward()
        gradients.append({name: part.mean.weight.grad for name, part in objective.network.by_name.items()})
    assert gradients[0]["semantics"].equal(gradients[1]["semantics"])
    assert not gradients[0]["syntax"].allclose(gradients[1]["syntax"])


@pytest.mark.parametrize("kind", ["lstm", "transformer"])
def test_bf16_gives_nearly_the_fp32_gradients(dataset, kind, monkeypatch):
    monkeypatch.setattr("polarized_vae.text.layers.products._SMALL", 0)
    gradients = []
    for precision in ("fp32", "bf16"):
        config = narrow({"training.precision": precision, "decoder.kind": kind})
        learner = Learner(Objective(new_network(dataset, config)), config.training)
        learner.backward(Batches(dataset.train, config)[0], 0)
        gradients.append(torch.cat([parameter.grad.flatten() for parameter in learner.network.parameters()]))
    assert 0 < (gradients[0] - gradients[1]).norm() < 0.1 * gradients[0].norm()


def test_the_learning_rate_is_level_and_then_falls():
    config = TrainingConfig(learning_rate=3, final_learning_rate=1)
    assert [learning_rate(config, done) for done in (0, 1 / 3, 2 / 3, 1)] == pytest.approx([3, 3, 2, 1])


def test_plain_sentences_train_the_default_recipe_and_a_seed_repeats_it(small_grammar, tmp_path):
    for name in ("first", "again"):
        train(small_grammar.train.examples, settings=NARROW, max_steps=5, out=tmp_path / name, device="cpu")
    first, again = ((tmp_path / name / "model.safetensors").read_bytes() for name in ("first", "again"))
    assert first == again
    model = PolarizedVAE.from_pretrained(tmp_path / "first")
    assert (model.config.copied, model.config.bank_subspace) == ("semantics", "syntax")
    assert len(model.paraphrase("The cat sees the dog.", count=2)[0]) == 2
