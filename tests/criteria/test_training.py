"""Criteria in whole training runs."""

import json

import numpy as np
import pytest
from scipy.stats import spearmanr

from polarized_vae import PolarizedVAE, train
from polarized_vae.evaluation import evaluate

NARROW = {"decoder.embedding_size": 8, "decoder.hidden_size": 16, "subspaces.*.encoder.embedding_size": 16}


def quickly(data, subspaces, steps, **arguments):
    return train(data, subspaces=subspaces, settings=NARROW, max_steps=steps, verbose=False, **arguments)


def test_a_model_trained_with_functions_opens_steers_and_is_evaluated_without_them(tmp_path):
    texts = [f"the {animal} saw {count} boats" for animal in ("owl", "fox") for count in range(40)]
    subspaces = {"boats": lambda a, b: a.split()[3] == b.split()[3], "animal": lambda text: text.split()[1]}
    quickly(texts, {"content": "overlap", **subspaces}, 3, out=tmp_path)
    assert (
        json.loads((tmp_path / "config.json").read_text())["subspaces"]["animal"]["criterion"]
        == "custom:animal"
    )
    model = PolarizedVAE.from_pretrained(tmp_path)
    assert model.values == {"animal": ("fox", "owl")}
    assert len(model.transfer(texts[:2], to={"animal": "fox"}, boats=texts[2:4])) == 2
    rows = [
        f"{text}\t{other}\t{'fox' if 'owl' in text else 'owl'}"
        for text, other in zip(texts, texts[::-1], strict=True)
    ]
    (tmp_path / "swaps.tsv").write_text("\n".join(["text\tboats\tto:animal", *rows[::8]]))
    assert evaluate(tmp_path / "swaps.tsv", model=tmp_path, guards=False)


def test_grades_teach_an_order_that_the_thresholds_alone_do_not_give(tmp_path):
    rng = np.random.default_rng(0)
    shades = ["black", "slate", "ash", "pearl", "white"]

    def filler():
        return " ".join(rng.choice(list("abcdefgh"), 3))

    def pairs(count):
        drawn = rng.integers(1, 5, size=count)
        rows = [(f"black {filler()}", f"{shades[at]} {filler()}", 5 - at) for at in drawn]
        return dict(zip(("sentence1", "sentence2", "score"), map(list, zip(*rows, strict=True)), strict=True))

    settings = NARROW | {"subspaces.shade.mining": {"alike": 4, "unlike": 3}, "training.learning_rate": 0.02}
    subspaces = {"shade": "score:score"}
    model = train(
        pairs(200),
        subspaces=subspaces,
        dev=pairs(60),
        settings=settings,
        max_steps=40,
        out=tmp_path,
        verbose=False,
    )
    codes = model.encode(shades)["shade"]
    cosines = codes[1:] @ codes[0] / np.linalg.norm(codes[1:], axis=1)
    assert spearmanr(cosines, [4, 3, 2, 1]).statistic == pytest.approx(1)
    last = json.loads((tmp_path / "metrics.jsonl").read_text().splitlines()[-1])
    assert last["subspaces"]["shade"]["spearman"] > 0.7
