import csv
import json
import shutil
import sys
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from polarized_vae import InputError, PolarizedVAE, train
from polarized_vae.config import MiningConfig
from polarized_vae.data import corpus_from
from polarized_vae.embeddings.sentences import SentenceBackbone
from polarized_vae.evaluation.model_scores import score_model

SUBSPACES = {"mood": "label:mood", "topic": "label:topic"}
QUICK = {"recipe": "embeddings", "subspaces": SUBSPACES, "max_steps": 2, "device": "cpu", "verbose": False}


@pytest.fixture(scope="module")
def folder(reviews, tiny_encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    settings = {"training.learning_rate": 0.03}
    train(reviews, backbone=tiny_encoder, out=folder, settings=settings, **QUICK | {"max_steps": 40})
    return folder


@pytest.fixture(scope="module")
def model(folder):
    return PolarizedVAE.from_pretrained(folder, device="cpu")


@pytest.fixture
def table(reviews, tmp_path):
    with (tmp_path / "reviews.csv").open("w", newline="") as file:
        csv.writer(file).writerows([reviews[0], *(row.values() for row in reviews)])
    return tmp_path / "reviews.csv"


def test_each_subspace_predicts_and_searches_by_its_own_label(model, reviews):
    texts = [row["text"] for row in reviews]
    assert model.predict(texts) == {name: [row[name] for row in reviews] for name in SUBSPACES}
    for name, value in {"mood": "sad", "topic": "food"}.items():
        (hits,) = model.search("the soup is bad", texts, subspace=name, count=20)
        assert {reviews[hit.position][name] for hit in hits} == {value}


def test_the_parts_of_a_text_add_up_to_its_backbones_vector(model, tiny_encoder):
    from sentence_transformers import SentenceTransformer

    parts, rest = model.split(["the soup is bad", " "])
    own = SentenceTransformer(str(tiny_encoder), device="cpu").encode("the soup is bad")
    np.testing.assert_allclose(sum(parts.values()) + rest, [own, 0 * own], atol=1e-5)


def test_the_end_of_an_over_long_text_counts(model):
    good, bad = model.erase([f"{'the soup is ' * 12}{word}" for word in ("good", "bad")], [])
    assert np.abs(good - bad).max() > 0.01


def test_training_examples_are_embedded_once_over_several_runs(reviews, tiny_encoder, monkeypatch, tmp_path):
    monkeypatch.setenv("PVAE_CACHE", str(tmp_path))
    seen, embed = [], SentenceBackbone.__call__
    monkeypatch.setattr(
        SentenceBackbone, "__call__", lambda own, texts: seen.extend(texts) or embed(own, texts)
    )
    for seed in (0, 1):
        train(reviews, backbone=tiny_encoder, seed=seed, **QUICK)
    assert [seen.count(row["text"]) for row in reviews] == [1] * len(reviews)


def test_the_folder_holds_neither_the_backbone_nor_its_path(folder, tiny_encoder):
    assert (folder / "model.safetensors").stat().st_size < 30_000
    for name in ("config.json", "README.md", "arrays.json"):
        assert str(tiny_encoder.parent) not in (folder / name).read_text()


def test_a_backbone_that_changed_is_refused(reviews, tiny_encoder, tmp_path):
    from transformers import BertConfig, BertModel

    copy = shutil.copytree(tiny_encoder, tmp_path / "bert")
    train(reviews, backbone=copy, out=tmp_path / "m", **QUICK)
    BertModel(BertConfig.from_pretrained(copy)).save_pretrained(copy)
    with pytest.raises(InputError, match="gives other vectors than when this model was trained"):
        PolarizedVAE.from_pretrained(tmp_path / "m").encode("the soup")


def test_the_commands_train_erase_and_say_that_nothing_is_written(pvae, table, tiny_encoder):
    flags = "--recipe embeddings --subspace mood=label:mood --max-steps 2 --out m --backbone"
    pvae(f"train reviews.csv {flags}", tiny_encoder)
    printed = json.loads(pvae("erase --subspace mood --model m --json", "the soup is bad"))
    own = PolarizedVAE.from_pretrained("m").erase("the soup is bad", "mood")[0]
    np.testing.assert_allclose(printed["erased"], own, atol=1e-6)
    for command in ("transfer soup --to mood=sad", "paraphrase soup", "sample", "reconstruct soup"):
        assert "has no decoder" in pvae(f"{command} --model m", status=2)
    assert "--recipe embeddings or" in pvae("train reviews.csv --out n --backbone a/b", status=2)


def test_a_model_without_a_decoder_is_scored_on_its_subspaces(model, reviews):
    corpus = corpus_from(reviews)
    scores = score_model(model, corpus.examples, corpus, {"label:mood": MiningConfig()}, None)
    assert {"latents", "leak"} <= scores.keys()
    assert "reconstruction_bleu" not in scores


@pytest.mark.parametrize(
    ("status", "message"), [(404, "Unknown backbone 'a/b'"), (None, "Hub cannot be reached")]
)
def test_an_unknown_backbone_and_no_network_are_told_apart(reviews, monkeypatch, status, message):
    def download(*_, **__):
        error = OSError()
        error.response = SimpleNamespace(status_code=status)
        raise error

    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    with pytest.raises(InputError, match=message):
        train(reviews, backbone="a/b", **QUICK)


def test_a_missing_extra_is_named(reviews, tiny_encoder, monkeypatch):
    monkeypatch.delitem(sys.modules, "polarized_vae.embeddings.sentences")
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(InputError, match=r"polarized-vae\[eval\]"):
        train(reviews, backbone=tiny_encoder, **QUICK)


def test_a_backbone_must_suit_the_data(points, tiny_encoder):
    labels = {"mood": points.mood[:20], "topic": points.topic[:20]}
    with pytest.raises(InputError, match="numbers take none"):
        train({"x": points.x[:20], **labels}, backbone=tiny_encoder, **QUICK)
    with pytest.raises(InputError, match="cannot be loaded as a model of images"):
        train({"x": np.random.default_rng(0).random((20, 8, 8)), **labels}, backbone=tiny_encoder, **QUICK)


def test_images_are_read_through_a_vision_model_without_its_random_pooler(tmp_path, reviews):
    from transformers import ViTConfig, ViTForImageClassification, ViTImageProcessorPil

    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    classifier = ViTForImageClassification(ViTConfig(image_size=8, patch_size=4, **sizes)).eval()
    processor = ViTImageProcessorPil(size={"height": 8, "width": 8})
    for part in (classifier, processor):
        part.save_pretrained(tmp_path)
    images = np.random.default_rng(0).integers(0, 60, (40, 10, 12, 3), np.uint8)
    images[:20, ..., 0] += 150
    colours = ["red"] * 20 + ["black"] * 20
    asked = QUICK | {"subspaces": {"colour": "label:colour"}, "backbone": tmp_path}
    model = train({"image": images, "colour": colours}, **asked)
    assert model.predict(images) == {"colour": colours}
    with torch.no_grad():
        own = classifier.vit(**processor(images[0], return_tensors="pt")).last_hidden_state[:, 0]
    np.testing.assert_allclose(model.erase(images[0], []), own, atol=1e-5)
    with pytest.raises(InputError, match=r"Example 2 .* is not a file"):
        model.encode([images[0], "none.png"])
    with pytest.raises(InputError, match="the backbone reads none"):
        train(reviews, backbone=tmp_path, **QUICK)


def test_the_criterion_tree_erases_the_shape_and_leaves_the_words(reviews, tiny_encoder):
    things, words = (sorted({row["text"].split()[at] for row in reviews}) for at in (1, 3))
    shapes = {
        "the {0} is {1}": "(S (NP (DT the) (NN {0})) (VP (VBZ is) (ADJP (JJ {1}))))",
        "is this {0} {1}": "(SQ (VBZ is) (NP (DT this) (NN {0})) (ADJP (JJ {1})))",
        "this is the {1} {0}": "(S (NP (DT this)) (VP (VBZ is) (NP (DT the) (JJ {1}) (NN {0}))))",
    }
    rows = [
        {"text": text.format(thing, word), "tree": tree.format(thing, word)}
        for (text, tree), thing, word in product(shapes.items(), things, words)
    ]
    tree = {
        "subspaces": {"syntax": "tree"},
        "settings": {"subspaces.syntax.mining": {"alike": 0, "unlike": 1}},
    }
    model = train(rows, backbone=tiny_encoder, **QUICK | tree)
    parts, erased = model.split(texts := [row["text"] for row in rows])
    np.testing.assert_allclose(model.erase(texts, "syntax"), erased, atol=1e-5)

    def spread(vectors):
        """The variance between the means of the shapes, and between those of the things."""
        grid = vectors.reshape(len(shapes), len(things), len(words), -1)
        return np.array([grid.mean(others).var(0).sum() for others in [(1, 2), (0, 2)]])

    shape_left, things_left = spread(erased) / spread(erased + parts["syntax"])
    assert shape_left < 0.02 and things_left > 0.7
