import copy
import json
from pathlib import Path

import pytest

from experiments.paper import __main__ as reproduce
from experiments.paper import rows, scoring
from experiments.paper.claims import FAILED, HELD, UNCLEAR, judge_claims
from experiments.paper.page import render_page
from experiments.results import read_results
from polarized_vae.config import Config
from polarized_vae.evaluation import model_scores
from polarized_vae.evaluation.metrics.guards import measure_guards

ROOT = Path(__file__).parents[2]


@pytest.fixture
def committed():
    return read_results(ROOT / "experiments/paper/results")


def test_the_committed_page_is_what_the_committed_results_give(committed):
    assert render_page(committed) == (ROOT / "experiments/paper/README.md").read_text(encoding="utf-8")


def test_the_committed_rows_were_trained_as_the_recipes_now_say(committed):
    for name, row in rows.ROWS.items():
        for seed in rows.SEEDS.get(name, [0]):
            result = committed[rows.result_name(name, seed)]
            assert Config.parse(result["config"]) == row.config(committed[name]["training"]["steps"], seed)


@pytest.mark.parametrize("table", [rows.TABLE_1, rows.TABLE_2, rows.FIGURE_2])
def test_the_rows_of_a_table_had_the_same_number_of_steps(committed, table):
    assert len({committed[name]["training"]["steps"] for name in table}) == 1


@pytest.mark.parametrize(("interval", "verdict"), [([0, 1], HELD), ([1, 2.5], UNCLEAR), ([4, 5], FAILED)])
def test_a_claim_holds_only_with_its_interval_clear_of_the_rivals(committed, interval, verdict):
    results = copy.deepcopy(committed)
    results["polarized"]["transfer"]["intervals"]["delta_gm"] = [2, 3]
    results["len"]["transfer"]["intervals"]["delta_gm"] = interval
    assert [claim.verdict for claim in judge_claims(results) if claim.statement.startswith("Trees")] == [
        verdict
    ]


def write_as_released(corpus, path):
    trees = corpus.columns["tree"]
    with path.open("w") as file:
        for left, right in zip(corpus.pairs.left, corpus.pairs.right, strict=True):
            row = {
                "gold_label": "entailment",
                "sentence1": corpus.examples[left],
                "sentence2": corpus.examples[right],
            }
            print(
                json.dumps(row | {"sentence1_parse": trees[left], "sentence2_parse": trees[right]}), file=file
            )


def test_rows_are_made_from_the_official_files_alone_and_never_twice(small_grammar, tmp_path, monkeypatch):
    corpus = small_grammar.train
    for split, part in {"train": range(120, len(corpus)), "dev": range(20), "test": range(20, 120)}.items():
        write_as_released(corpus.select(part), tmp_path / f"snli_1.0_{split}.jsonl")
    # The guards' pretrained models and KenLM have their own tests.
    monkeypatch.setattr(
        scoring,
        "score_guards",
        lambda *columns: measure_guards(*columns, pretrained=False).summary() | {"left_out": {}},
    )
    monkeypatch.setattr(model_scores, "require_kenlm", lambda: None)
    monkeypatch.setattr(model_scores, "forward_perplexity", lambda *_: {"samples": 1.0})
    monkeypatch.setattr(model_scores, "leak_matrix", lambda *_: {"auc": {}, "length_r2": {}, "left_out": {}})
    monkeypatch.setattr(rows, "SEEDS", {"polarized": (0, 1)})
    places = [f"--{place}={tmp_path / place}" for place in ("runs", "results", "page")]
    arguments = [str(tmp_path), "--steps=2", *places, "--rows", "copy-text", "polarized", "dss-vae"]

    reproduce.main(arguments)
    results = read_results(tmp_path / "results")
    assert [results["copy-text"]["transfer"][key] for key in ("bleu_text", "ted_text", "delta_gm")] == [
        100,
        0,
        0,
    ]
    assert results["dss-vae"]["training"]["steps"] == results["polarized"]["training"]["steps"] == 2
    assert [results[name]["seed"] for name in ("polarized", "polarized-seed-1")] == [0, 1]
    assert "the row `standard` has not been run" in (tmp_path / "page").read_text(encoding="utf-8")

    monkeypatch.setattr(reproduce, "train_run", None)
    reproduce.main(arguments)
    assert read_results(tmp_path / "results") == results
