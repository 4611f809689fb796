from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from polarized_vae.cli import main

MOODS = {"glad": ["good", "fine", "great"], "sad": ["bad", "poor", "awful"]}
TOPICS = {"food": ["soup", "bread", "rice"], "film": ["plot", "cast", "score"]}


@pytest.fixture(scope="session")
def reviews():
    return [
        {"text": f"{start} {thing} is {word}", "mood": mood, "topic": topic}
        for start, mood, topic in product(["the", "this"], MOODS, TOPICS)
        for word, thing in product(MOODS[mood], TOPICS[topic])
    ]


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory, reviews):
    """A random BERT that reads 24 tokens."""
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("bert")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *sorted({w for row in reviews for w in row["text"].split()})]
    BertTokenizer(vocab={word: at for at, word in enumerate(words)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    BertModel(BertConfig(vocab_size=32, max_position_embeddings=24, **sizes)).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def points():
    """Vectors of 12 numbers in mixed units, moved by a label, by a correlated label and by a number."""
    rng = np.random.default_rng(0)
    mood, topic, age = rng.integers(2, size=600), rng.integers(3, size=600), rng.uniform(20, 60, 600)
    topic = np.where(rng.random(600) < 0.2, mood, topic)
    causes = np.c_[mood, np.eye(3)[topic], age / 20]
    x = (2 * causes @ rng.normal(size=(5, 12)) + rng.normal(size=(600, 12))) * np.geomspace(0.01, 100, 12)
    return SimpleNamespace(x=x, mood=mood, topic=topic, age=age)


@pytest.fixture
def pvae(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command, *more, status=0):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([*command.split(), *map(str, more)])
        out, err = capsys.readouterr()
        assert stop.value.code == status, err
        return " ".join(err.split()) if status else out

    return run
