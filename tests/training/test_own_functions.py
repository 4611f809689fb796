import json
import sys
from pathlib import Path

import numpy as np
import pandas
import pytest
import torch

from polarized_vae import InputError, PolarizedVAE, train
from polarized_vae.cli import main
from polarized_vae.evaluation import evaluate
from polarized_vae.proximity import Gaussian, kl

RULES = """
from pathlib import Path
Path("imported").touch()
def asks(text): return text.endswith("?")
def manhattan(p, q): return (p.mean - q.mean).abs().sum(-1)
"""
THINGS = ["soup", "tea", "cake", "bread", "rice", "fish", "pie", "stew"]
TEXTS = [f"the {a} is near the {b}{end}" for a in THINGS for b in THINGS for end in ".?"]
VECTORS = np.random.default_rng(0).normal(size=(60, 4))


def pvae(command):
    with pytest.raises(SystemExit) as stop:
        main(command.split())
    return stop.value.code


def forget():
    sys.modules.pop("my_rules", None)
    Path("imported").unlink(missing_ok=True)


def manhattan(p, q):
    return (p.mean - q.mean).abs().sum(-1)


def train_vectors(proximity, **arguments):
    subspaces, settings = {"sign": lambda x: bool(x[0] > 0)}, {"subspaces.sign": {"proximity": proximity}}
    return train(VECTORS, subspaces=subspaces, settings=settings, max_steps=2, verbose=False, **arguments)


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("my_rules.py").write_text(RULES)
    Path("texts.txt").write_text("\n".join(TEXTS))
    yield
    forget()


def test_flags_and_a_configuration_import_and_the_model_never_does(here, capsys):
    flags = (
        "--subspace rest=none --subspace asks=my_rules:asks --set subspaces.asks.proximity=my_rules:manhattan"
    )
    assert pvae(f"inspect texts.txt {flags}") == 0 and "by custom:asks" in capsys.readouterr().out
    assert pvae(f"train texts.txt {flags} --max-steps 1 --out m") == 0
    Path("c.yaml").write_text(
        "subspaces: {asks: {criterion: 'my_rules:asks', proximity: 'my_rules:manhattan'}}"
    )
    assert train("texts.txt", config="c.yaml", max_steps=1).values == {"asks": ("False", "True")}
    assert "my_rules" not in Path("m/config.json").read_text()
    forget()
    model = PolarizedVAE.from_pretrained("m")
    assert model.encode(TEXTS[:2])["asks"].any() and len(model.reconstruct(TEXTS[:2])) == 2
    assert not Path("imported").exists()
    capsys.readouterr()
    search = "search soup --data texts.txt --subspace asks --model m"
    assert pvae(search) == 0 and "cosine stands in" in capsys.readouterr().err
    assert pvae(f"{search} --proximity asks=my_rules:manhattan") == 0
    assert "cosine" not in capsys.readouterr().err
    assert pvae("train texts.txt --init m --out n") == 2 and "Give it again" in capsys.readouterr().err


@pytest.mark.parametrize("key", ["criterion", "proximity"])
def test_a_folder_that_names_a_module_is_not_obeyed(here, key):
    train_vectors("cosine", out="m")
    config = json.loads(Path("m/config.json").read_text())
    config["subspaces"]["sign"][key] = "my_rules:asks"
    Path("m/config.json").write_text(json.dumps(config))
    np.save("x.npy", VECTORS)
    assert pvae("train x.npy --init m --out n") == 2
    pvae("evaluate --model m --data x.npy")
    assert not Path("imported").exists()


@pytest.mark.parametrize(
    ("criterion", "message"),
    [
        ("my_rules:ask", "has no attribute 'ask'"),
        ("my_rules.py:asks", "such as rules:is_question"),
        ("no_rules:asks", "in no_rules.py in the working folder"),
        ("lable:mood", "Did you mean 'label:COLUMN'"),
    ],
)
def test_a_wrong_name_is_refused(here, criterion, message):
    with pytest.raises(InputError, match=message):
        train(TEXTS, subspaces={"asks": criterion})


def test_a_proximity_function_trains_as_the_built_in_one_and_measures_the_search(tmp_path):
    own, built_in = train_vectors(lambda p, q: kl(p, q)), train_vectors("kl")
    assert (own.encode(VECTORS)["sign"] == built_in.encode(VECTORS)["sign"]).all()
    for model in (
        train_vectors(manhattan, out=tmp_path),
        PolarizedVAE.from_pretrained(tmp_path, proximities={"sign": manhattan}),
    ):
        codes, (hit,) = (
            model.encode(VECTORS)["sign"],
            model.search(VECTORS[:1], VECTORS[1:], subspace="sign", count=1)[0],
        )
        assert hit.distance == pytest.approx(np.abs(codes[1:] - codes[0]).sum(1).min(), rel=1e-4)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda p, q: manhattan(p, q).sum(), r"gave \[\] for .* not \[2, 3\]"),
        (lambda p, q: (p - q).sum(-1), "failed on a trial"),
        (lambda p, q: manhattan(p, q).detach(), "no gradient"),
        (lambda p, q: torch.cosine_similarity(p.mean, q.mean, -1), "highest for equal codes"),
        (torch.nn.PairwiseDistance, "is <class"),
    ],
)
def test_a_bad_proximity_function_is_refused_before_training(function, message):
    with pytest.raises(InputError, match=message):
        train_vectors(function)


def test_evaluate_scores_a_function_on_data_in_memory(stand_in_asker):
    asks = {"asks": lambda text: text.endswith("?")}
    swaps = pandas.DataFrame({"text": TEXTS[:20:2], "to:asks": "True"})
    data = pandas.DataFrame({"text": TEXTS})
    results = evaluate(swaps, model=stand_in_asker, train_data=TEXTS, data=data, subspaces=asks, guards=False)
    assert results["attributes"]["asks"]["moved"]["share"] == 1  # which words alone cannot tell
    assert results["leak"]["accuracy"]["custom:asks"]["asks"] == 1


@pytest.fixture
def stand_in_asker():
    class Asker:
        subspaces = ("asks",)

        def transfer(self, texts, **steering):
            return [text[:-1] + "?" for text in texts]

        def reconstruct(self, texts):
            return texts

        def sample(self, count, *, decoding):
            return TEXTS[:1] * count

        def posteriors(self, texts):
            return {"asks": Gaussian.of(torch.tensor([[float("?" in text), 1] for text in texts]))}

    return Asker()
