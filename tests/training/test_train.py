import json
import os
import subprocess
import sys

import pytest
from filelock import FileLock
from safetensors.torch import load_file

from polarized_vae import InputError, PolarizedVAE, train
from polarized_vae.training import loop

TEXTS = [f"item {n}" + " and more" * (n % 6) for n in range(60)]
BY_LENGTH = {"subspaces": {"size": "length", "rest": "none"}, "max_steps": 2, "device": "cpu"}


def weights(folder, name="model.safetensors"):
    return {key: value.numpy().tobytes() for key, value in load_file(folder / name).items()}


def metrics(folder):
    return [json.loads(line) for line in (folder / "metrics.jsonl").read_text().splitlines()]


def share_right(model, grammar):
    texts, exemplars, references = zip(*grammar.transfers, strict=True)
    return sum(map(str.__eq__, model.transfer(texts, syntax=exemplars), references)) / len(texts)


def test_proximity_is_what_makes_unseen_transfers_right(model_folder, train_small, small_grammar):
    # So short a run gets 74% to 100%, by seed and processor. `pvae demo` is the full one.
    assert share_right(PolarizedVAE.from_pretrained(model_folder), small_grammar) >= 0.5
    without = train_small({"subspaces.*.weight": 0, "training.final_learning_rate": 0.001}, max_steps=900)
    assert share_right(without, small_grammar) <= 0.25


def test_the_same_seed_gives_the_same_weights(train_small, tmp_path):
    for name, seed in {"first": 1, "again": 1, "other": 2}.items():
        train_small(seed=seed, out=tmp_path / name)
    assert weights(tmp_path / "first") == weights(tmp_path / "again") != weights(tmp_path / "other")


def test_freshly_compiled_kernels_give_the_weights_that_cached_ones_do(tmp_path):
    (tmp_path / "texts.txt").write_text("\n".join(TEXTS))
    command = [sys.executable, "-m", "polarized_vae", "train", "texts.txt", "--subspace", "size=length"]
    for run in ("fresh", "cached"):
        subprocess.run(
            [*command, "--recipe", "paper", "--max-steps", "3", "--device", "cpu", "--out", run],
            cwd=tmp_path,
            env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "kernels")},
            check=True,
        )
    assert weights(tmp_path / "fresh") == weights(tmp_path / "cached")


def test_a_resumed_run_ends_as_an_unbroken_one(train_small, tmp_path):
    train_small(max_steps=24, out=tmp_path / "whole")
    train_small(max_steps=5, out=tmp_path / "broken")
    train_small(max_steps=24, out=tmp_path / "broken", resume=True)
    assert [row["step"] for row in metrics(tmp_path / "broken")] == [5, 24]
    whole, broken = (weights(tmp_path / name, "checkpoint.safetensors") for name in ("whole", "broken"))
    assert whole == broken


def test_resuming_with_other_settings_says_which(train_small, tmp_path):
    train_small(out=tmp_path)
    with pytest.raises(InputError, match=r"training.seed \(was 0, now 5\)"):
        train_small(out=tmp_path, resume=True, seed=5)


def test_the_best_model_on_dev_is_kept_not_the_last(train_small, tmp_path, monkeypatch):
    train_small(max_steps=4, out=tmp_path / "short")
    losses, validate = iter([3.0, 1.0, 2.0]), loop.validate
    monkeypatch.setattr(loop, "validate", lambda *given: validate(*given) | {"dev_loss": next(losses)})
    train_small({"training.validate_every": 2}, max_steps=6, out=tmp_path / "long")
    assert [row["best"] for row in metrics(tmp_path / "long")] == [True, True, False]
    assert weights(tmp_path / "long") == weights(tmp_path / "short")


def test_metrics_describe_each_subspace(model_folder):
    for scores in metrics(model_folder)[-1]["subspaces"].values():
        assert scores["kl"] > 1
        assert scores["active_units"] > 1
        assert scores["positive_distance"] < scores["negative_distance"] / 2
        assert scores["triplet_accuracy"] > 0.9


def test_a_time_limit_ends_the_run_with_a_model(train_small, tmp_path):
    train_small(max_steps=10**6, max_minutes=1e-9, out=tmp_path)
    assert [row["step"] for row in metrics(tmp_path)] == [1]


def test_a_collapsed_subspace_is_named_with_the_mend(train_small, capsys):
    crushed = {"subspaces.syntax.kl_weight": 100, "subspaces.syntax.weight": 0, "training.kl_anneal_steps": 0}
    train_small(crushed, max_steps=60)
    shown = capsys.readouterr().err
    assert "'syntax' has collapsed" in shown
    assert "lower subspaces.syntax.kl_weight" in shown
    assert "'semantics' has collapsed" not in shown


def test_divergence_stops_the_run_with_the_mend(train_small):
    with pytest.raises(InputError, match="no longer a number"):
        train_small({"training.learning_rate": 1e30})


def test_dev_and_excluded_sentences_are_left_out_and_counted(tmp_path, capsys):
    secrets = {"dev": ["Devword devword."], "exclude": ["testword testword", "never seen"]}
    data = [*TEXTS, "devword devword", "Testword testword."]
    train(data, out=tmp_path, **secrets, **BY_LENGTH)
    shown = capsys.readouterr().err
    assert "Left out 1 examples that are in the dev data" in shown
    assert "Left out 1 examples that are excluded" in shown
    assert not {"devword", "testword"} & set(
        json.loads((tmp_path / "tokenizer.json").read_text())["model"]["vocab"]
    )


def test_any_number_of_subspaces_with_any_names_and_functions():
    subspaces = {"type": "length", "größe": "overlap", "what-is-left": "none"}
    settings = {
        "subspaces.type.proximity": "js",
        "subspaces.type.size": 3,
        "subspaces.größe.proximity": "mmd",
    }
    model = train(TEXTS, subspaces=subspaces, settings=settings, max_steps=2, verbose=False)
    assert model.subspaces == tuple(subspaces)
    assert model.encode("item 3")["type"].shape == (1, 3)


def test_a_criterion_with_no_positives_stops_before_training(tmp_path):
    with pytest.raises(InputError, match="'entailment' found no positives"):
        train(TEXTS, recipe="paper-len", out=tmp_path)
    assert not (tmp_path / "metrics.jsonl").exists()


def test_a_model_is_replaced_only_when_asked(train_small, tmp_path):
    train_small(out=tmp_path)
    before = weights(tmp_path)
    with pytest.raises(InputError, match=r"already holds a model.*--overwrite"):
        train_small(out=tmp_path, seed=1)
    assert weights(tmp_path) == before
    train_small(out=tmp_path, seed=1, overwrite=True)
    assert weights(tmp_path) != before


def test_a_users_readme_is_not_replaced_by_the_model_card(train_small, tmp_path):
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(InputError, match=r"README\.md"):
        train_small(out=tmp_path)


def test_two_runs_cannot_share_a_folder(train_small, tmp_path):
    with FileLock(tmp_path / ".pvae.lock"), pytest.raises(InputError, match="Another run"):
        train_small(out=tmp_path)


def test_the_exemplars_of_a_dev_table_are_left_out_too(tmp_path, capsys):
    (tmp_path / "dev.tsv").write_text(f"text\tsyntax\n{TEXTS[0]}\t{TEXTS[1]}\n")
    train(TEXTS, dev=tmp_path / "dev.tsv", **BY_LENGTH)
    assert f"Training on {len(TEXTS) - 2} examples" in capsys.readouterr().err
