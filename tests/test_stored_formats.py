"""What users stored must open in every later release: add fixtures for a new format, and rewrite none.

Those here are of format 1, and were trained for moments on made-up data.
"""

import json
import shutil
from itertools import chain
from pathlib import Path

import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from polarized_vae import InputError, PolarizedVAE, train
from tests.stored_models import answers, ranked_answers

FIXTURES = Path(__file__).parent / "fixtures/models"
TOLERANCES = {"images": 1, "audio": 0.02}  # a level of 255; a little more than one hop


def stored(name):
    return json.loads((FIXTURES / f"{name}.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", ["paper", "strong", "general", "vectors", "images", "audio"])
def test_a_stored_model_gives_the_same_answers_and_so_does_its_copy(name, tmp_path):
    PolarizedVAE.from_pretrained(FIXTURES / name).save_pretrained(tmp_path)
    for folder in (FIXTURES / name, tmp_path):
        model, before = PolarizedVAE.from_pretrained(folder, device="cpu"), stored(name)
        now = answers(model)
        assert now["values"] == before["values"]
        for subspace, codes in before["codes"].items():
            np.testing.assert_allclose(now["codes"][subspace], codes, atol=2e-3)
        if model.medium == "text":
            assert now["outputs"] == before["outputs"]
        else:
            np.testing.assert_allclose(now["outputs"], before["outputs"], atol=TOLERANCES.get(name, 2e-3))


@pytest.mark.parametrize("name", ["paper", "strong", "general", "english"])
def test_a_stored_model_ranks_and_steers_as_it_did(name):
    model = PolarizedVAE.from_pretrained(name if name == "english" else FIXTURES / name, device="cpu")
    now, before = ranked_answers(model), stored(f"ranked/{name}")
    assert now["texts"] == before["texts"]
    assert now["candidates"].keys() == before["candidates"].keys()
    for key, expected in before["candidates"].items():
        assert list(map(len, now["candidates"][key])) == list(map(len, expected))
        for found, pinned in zip(chain(*now["candidates"][key]), chain(*expected), strict=True):
            text, score, scores, *words = pinned
            assert found == [text, pytest.approx(score, abs=0.02), pytest.approx(scores, abs=0.02), *words]


def test_a_newer_model_is_refused_by_name(tmp_path):
    file = shutil.copytree(FIXTURES / "paper", tmp_path / "m") / "config.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"format_version": 2}))
    with pytest.raises(InputError, match=r"config\.json has the newer format 2"):
        PolarizedVAE.from_pretrained(file.parent)


@pytest.fixture
def run(tmp_path):
    return shutil.copytree(FIXTURES / "run", tmp_path / "run")


def resume(run, steps):
    train(
        FIXTURES / "reviews.csv",
        config=FIXTURES / "run.yaml",
        out=run,
        resume=True,
        max_steps=steps,
        device="cpu",
        verbose=False,
    )


def test_a_stored_checkpoint_goes_on_as_the_unbroken_run_did(run):
    before = (run / "metrics.jsonl").read_text()
    resume(run, 24)
    assert (run / "metrics.jsonl").read_text().startswith(before)
    last = json.loads((run / "metrics.jsonl").read_text().splitlines()[-1])
    assert {key: last[key] for key in stored("run")} == pytest.approx(stored("run"), rel=1e-3)


def test_a_newer_or_cut_checkpoint_is_refused_by_name(run):
    file = run / "checkpoint.safetensors"
    whole = file.read_bytes()
    with safe_open(FIXTURES / "run" / file.name, "np") as original:
        save_file(
            load_file(FIXTURES / "run" / file.name), file, original.metadata() | {"format_version": "2"}
        )
    with pytest.raises(InputError, match=r"checkpoint\.safetensors has the newer format 2"):
        resume(run, 24)
    file.write_bytes(whole[:-9])
    with pytest.raises(InputError, match=r"checkpoint\.safetensors is damaged"):
        resume(run, 24)
