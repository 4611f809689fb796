import json
import shlex
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from polarized_vae import InputError, train
from polarized_vae.cli import main
from polarized_vae.config import Config
from polarized_vae.evaluation import evaluate
from polarized_vae.evaluation.verdict.findings import findings
from polarized_vae.model.card import with_verdict
from polarized_vae.training import api, verdict
from polarized_vae.training.run_state import RunState


@pytest.fixture(autouse=True)
def every_run_is_judged(monkeypatch):
    monkeypatch.setattr(api, "_TRIAL_STEPS", 0)


def vectors(count, seed):
    """`side` and `size` show in the numbers, and `coin` does not."""
    rng = np.random.default_rng(seed)
    side, coin, size = rng.random(count) < 0.2, rng.random(count) < 0.5, rng.random(count)
    numbers = np.column_stack([4 * side, 4 * size, np.zeros(count)]) + 0.1 * rng.normal(size=(count, 3))
    return {"x": numbers, "side": np.where(side, "<b>left", "right"), "coin": coin, "size": size}


def test_a_verdict_tells_what_was_learned_from_what_cannot_be(tmp_path, capsys):
    subspaces = {"side": "label:side", "size": "value:size", "coin": "label:coin"}
    data, dev = vectors(300, 0), vectors(80, 1)
    settings = {
        "training.learning_rate": 0.01,
        "subspaces.*.encoder.hidden_size": 16,
        "decoder.hidden_size": 32,
    }
    model = train(data, dev=dev, subspaces=subspaces, settings=settings, max_steps=60, out=tmp_path)
    said, card = capsys.readouterr().err, (tmp_path / "README.md").read_text(encoding="utf-8")
    assert "no good yet" in said and "'coin' holds its criterion no better than guessing" in card
    assert '"<b>left", "right"' in card and "a swap keeps size" in card
    model.save_pretrained(tmp_path / "copy")
    assert (tmp_path / "copy/README.md").read_text(encoding="utf-8") == card

    found = json.loads(json.dumps(evaluate(model=model, train_data=data, data=dev)))["verdict"]
    side, size = found["criteria"]["side"], found["criteria"]["size"]
    assert side["scores"]["side"] > 0.95 and side["baseline"] == 0.5  # although 80% are on one side
    assert size["scores"]["size"] > 0.8 and size["baseline"] == 0
    assert (
        found["swaps"]["side"]["moved"]["share"] > 0.8 > 0.1 > found["swaps"]["side"]["moved"]["by_copying"]
    )
    assert {own["subspace"] for own in found["findings"] if own["kind"] == "failed"} == {"coin"}
    with pytest.raises(InputError, match="--data"):
        evaluate(model=tmp_path)


def test_the_next_commands_run_and_score_the_examples_that_were_held_out(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    things = [f"{start}oup" for start in "bcdfghjklmnprst"]
    rows = [
        f"the {a}'s {b} is {word},{mood}"
        for a in things
        for b in things
        for word, mood in (("good", "glad"), ("bad", "sad"))
    ]
    Path("d.csv").write_text("\n".join(["text,mood", *rows]))
    monkeypatch.setattr(verdict, "overfitted", lambda *run: True)
    short = {"decoder.max_words": 8, "text.max_words": 8, "decoder.hidden_size": 16}
    train("d.csv", subspaces={"rest": "none", "mood": "label:mood"}, settings=short, max_steps=2, out="m")
    said = capsys.readouterr().err
    assert "overfitted early" in said and "passes" not in said
    assert "rest: the" in said and "mood: the" in said  # a preview of each subspace
    assert "soup" not in Path("m/README.md").read_text(encoding="utf-8")
    transfer, scoring = (shlex.split(line)[1:] for line in said.partition("Next:\n")[2].splitlines())
    for command in (transfer, [*scoring[:3], "--no-guards", "--json"]):
        with pytest.raises(SystemExit, match="0"):
            main(command)
    results = json.loads(capsys.readouterr().out.splitlines()[-1])
    assert results["verdict"]["examples"] == 22 and "on 22 held-out" in said
    assert results["attributes"]["mood"]["judge"]["examples"] == len(rows) - 22
    Path("d.csv").write_text("\n".join(["text,mood", *rows[::-1]]))
    with pytest.raises(InputError, match="has changed"):
        evaluate(model="m")


def test_a_verdict_that_fails_does_not_cost_the_model(monkeypatch, capsys):
    monkeypatch.setattr(verdict, "verdict_of", lambda *given: 1 / 0)
    assert train(vectors(30, 0), max_steps=1, verbose=False).subspaces
    assert "could not be judged: ZeroDivisionError" in capsys.readouterr().err


def test_a_model_without_attributes_is_judged_by_its_triplets(model_folder):
    card = (model_folder / "README.md").read_text(encoding="utf-8")
    assert "holds entailment" in card and "leaks tree" in card and "no good" not in card


def test_a_new_verdict_replaces_the_old_and_keeps_the_users_words():
    quoted = b"> <!-- verdict -->\n> of the first model\n> <!-- end of verdict -->\n"
    card = with_verdict(quoted, "old") + b"Mine.\n"
    assert with_verdict(with_verdict(card, "new"), "") == quoted + b"Mine.\n"
    assert b"old" not in with_verdict(card, "new")


@pytest.mark.parametrize(
    ("best", "losses", "said"), [(1, [3, 2, 1], True), (3, [3, 2, 1], False), (1, [1, 2, 3], False)]
)
def test_overfitting_is_an_early_best_while_the_training_loss_falls(best, losses, said):
    history = [{"step": step, "train_loss": loss} for step, loss in enumerate(losses, 1)]
    assert verdict.overfitted(history, best) == said


@pytest.mark.parametrize(
    ("own", "other", "moved", "kinds"),
    [
        (0.95, 0.55, 0.9, []),
        (0.55, 0.5, 0.9, ["failed"]),
        (0.7, 0.5, 0.9, ["weak"]),
        (0.95, 0.9, 0.9, ["leak"]),
        (0.95, 0.5, 0.25, ["failed"]),
        (0.95, 0.5, 0.5, ["weak"]),
    ],
)
def test_findings_follow_the_figures(own, other, moved, kinds):
    config = Config.parse({"subspaces": {"a": {"criterion": "label:a"}, "rest": {}}})
    reading = {"scores": {"a": own, "rest": other}, "baseline": 0.5, "noise": 0.1}
    swap = {"moved": {"share": moved, "interval": [moved - 0.1, 1], "by_copying": 0.2}, "kept": {}}
    found = findings(config, {"criteria": {"a": reading}, "swaps": {"a": swap}})
    assert [finding["kind"] for finding in found] == kinds


@pytest.mark.parametrize(("limit", "more"), [(None, ""), (90, ""), (27, " --max-minutes 70")])
def test_advice_to_train_longer_lifts_a_limit_of_time_that_would_prevent_it(limit, more):
    config = SimpleNamespace(training=SimpleNamespace(max_minutes=limit))
    assert verdict._longer(config, RunState(step=400, seconds=1200)) == f"--max-steps 1200{more}"
