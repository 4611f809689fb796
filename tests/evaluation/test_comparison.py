import csv
import json
from pathlib import Path

import numpy as np
import pytest

from polarized_vae import InputError, train
from polarized_vae.cli import main
from polarized_vae.evaluation import evaluate, format_results
from polarized_vae.evaluation.comparison import compared

RESULTS = {
    "run_1": {"bleu_text": 10, "pairs": 5, "leak": {"auc": {"label:a|b": {"rows": 0.5}}}},
    "=50%": {"bleu_text": 14, "intervals": {"bleu_text": [1, 2]}, "signature": "x"},
}


def test_each_format_escapes_names_and_leaves_a_missing_score_blank():
    results = compared(RESULTS)
    assert format_results(results, "csv").splitlines() == [
        "score,run_1,'=50%,mean,std",
        "bleu_text,10,14,12,2.82843",
        "leak.auc.label:a|b.rows,0.5,,0.5,",
    ]
    assert r"label:a\|b" in format_results(results)
    assert all(
        part in format_results(results, "latex") for part in (r"\toprule", r"run\_1", r"=50\%", "2.828")
    )
    assert format_results(RESULTS["=50%"], "csv") == "score,value\nbleu_text,14"
    with pytest.raises(InputError, match="Did you mean 'latex'"):
        format_results(results, "latx")


def test_models_on_different_dev_data_get_a_warning(caplog):
    compared({"a": {"held_out": "1"}, "b": {"held_out": "2"}})
    assert "different dev data" in caplog.text


def test_the_command_gives_the_mean_and_spread_of_each_models_own_scores(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    np.save("x.npy", np.random.default_rng(0).normal(size=(60, 3)))
    for seed in (1, 2):
        train("x.npy", max_steps=1, seed=seed, out=f"m{seed}", verbose=False)
    with pytest.raises(SystemExit, match="0"):
        main(["evaluate", "--model", "m1", "--model", "m2", "--format", "csv"])
    rows = {row["score"]: row for row in csv.DictReader(capsys.readouterr().out.splitlines())}
    alone = [evaluate(model=name)["latents"]["subspaces"]["rest"]["kl"] for name in ("m1", "m2")]
    found = [float(rows["latents.subspaces.rest.kl"][key]) for key in ("m1", "m2", "mean", "std")]
    assert found == pytest.approx([*alone, np.mean(alone), np.std(alone, ddof=1)], rel=1e-4)
    assert list(json.loads(json.dumps(evaluate(model={"one": "m1"})))["models"]) == ["one"]
    for arguments, message in [
        ({"model": ["m1", Path("m1").resolve()]}, "twice"),
        ({"model": ["m1", "m3"]}, "no folder m3"),
        ({"model": ["m1", "m2"], "report": "r"}, "one model"),
        ({"model": ["m1", "m2"], "data": "-"}, "stream"),
    ]:
        with pytest.raises(InputError, match=message):
            evaluate(**arguments)


def test_a_model_with_no_attribute_is_scored_on_swaps_of_its_last_subspace(sentences, tmp_path):
    model = Path(__file__).parents[1] / "fixtures/models/paper"
    results = evaluate(model=model, data=sentences[:10], guards=False, report=tmp_path)
    assert results["pairs"] == 10 and "delta_gm" in results
    assert {own["kind"] for own in results["verdict"]["findings"]} == {"unjudged"}
    assert "delta_gm" in format_results(results) and "intervals" not in format_results(results)
