import errno
import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from polarized_vae import InputError, PolarizedVAE, train
from polarized_vae.data import Corpus
from polarized_vae.training import loop
from polarized_vae.training.run_folder import CHECKPOINT, NEXT_RUN
from polarized_vae.training.step import Learner
from tests.training.killed_runs import KILLS, SETTINGS, TEXTS


def run(out, settings=None, data=TEXTS, **arguments):
    usual = {"recipe": "paper", "subspaces": {"size": "length"}, "max_steps": 7, "device": "cpu"}
    return train(data, settings=SETTINGS | (settings or {}), out=out, **usual | arguments)


def metrics(folder):
    return [json.loads(line) for line in (folder / "metrics.jsonl").read_text().splitlines()]


def outcome(folder):
    """All of a run that does not depend on the clock."""
    return {
        "files": sorted(path.name for path in folder.iterdir()),
        "best": (folder / "model.safetensors").read_bytes(),
        "last": {name: value.tolist() for name, value in load_file(folder / CHECKPOINT).items()},
        "metrics": [row | {"seconds": 0, "anchors_per_second": 0} for row in metrics(folder)],
    }


def saved_step(folder):
    with safe_open(folder / CHECKPOINT, "pt") as file:
        return json.loads(file.metadata()["state"])["step"]


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    run(folder := tmp_path_factory.mktemp("unbroken"))
    return outcome(folder)


@pytest.fixture
def during_step(monkeypatch):
    """Calls a function, once, with the learner that is about to take the given step, counted from 1."""
    learn, waiting = Learner.learn, {}

    def learn_after(learner, batch, step, done):
        waiting.pop(step + 1, id)(learner)
        return learn(learner, batch, step, done)

    monkeypatch.setattr(Learner, "learn", learn_after)
    return waiting.__setitem__


@pytest.fixture
def usual_signals():
    """A shell starts a background job with Ctrl-C ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.fixture(scope="module")
def killed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("killed")
    threads = {"OMP_NUM_THREADS": "1", "NUMBA_THREADING_LAYER": "workqueue", "NUMBA_NUM_THREADS": "1"}
    may_fork = threads | {"TOKENIZERS_PARALLELISM": "false", "CUDA_VISIBLE_DEVICES": ""}
    script = Path(__file__).with_name("killed_runs.py")
    report = subprocess.check_output([sys.executable, script, folder], env=os.environ | may_fork)
    return folder, json.loads(report.splitlines()[-1])


def test_a_run_killed_twenty_times_ends_as_an_unbroken_one(killed):
    folder, lives = killed[0], killed[1]["lives"]
    assert [life["status"] for life in lives] == [-signal.SIGKILL] * KILLS
    assert sum(any(name.startswith(".writing") for name in life["files"]) for life in lives) >= 3
    assert CHECKPOINT not in lives[0]["files"]
    assert CHECKPOINT in lives[-1]["files"]
    assert outcome(folder / "broken") == outcome(folder / "whole")


def test_a_signal_to_one_of_two_processes_stops_both_and_loses_nothing(killed):
    folder, report = killed
    assert report["teams"] == [[0, 0], [143, 143], [0, 0]]
    assert outcome(folder / "broken-team") == outcome(folder / "whole-team")


def test_a_best_model_that_a_crash_kept_from_being_saved_is_saved_on_resuming(tmp_path, monkeypatch):
    run(tmp_path / "whole", max_steps=3)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(PolarizedVAE, "save_pretrained", lambda *_, **__: 1 / 0)
        run(tmp_path / "broken", max_steps=3)
    run(tmp_path / "broken", max_steps=3, resume=True)
    assert outcome(tmp_path / "broken") == outcome(tmp_path / "whole")


def test_checkpoints_are_written_between_validations(tmp_path, monkeypatch, during_step, unbroken):
    during_step(2, lambda _: 1 / 0)
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    with pytest.raises(ZeroDivisionError):
        run(tmp_path)
    assert saved_step(tmp_path) == 1
    run(tmp_path, resume=True)
    assert outcome(tmp_path) == unbroken


@pytest.mark.parametrize(
    ("number", "step", "error"), [(signal.SIGINT, 2, KeyboardInterrupt), (signal.SIGTERM, 5, SystemExit)]
)
def test_a_signal_saves_and_exits(
    number, step, error, tmp_path, during_step, usual_signals, unbroken, capsys
):
    handler = signal.getsignal(number)
    during_step(step, lambda _: signal.raise_signal(number))
    with pytest.raises(error) as raised:
        run(tmp_path)
    assert getattr(raised.value, "code", 143) == 143
    assert signal.getsignal(number) == handler
    assert f"Stopped at step {step}, which is saved" in capsys.readouterr().err
    assert saved_step(tmp_path) == step
    PolarizedVAE.from_pretrained(tmp_path)
    run(tmp_path, resume=True)
    assert outcome(tmp_path) == unbroken


def test_a_second_ctrl_c_quits_at_once(tmp_path, during_step, usual_signals):
    during_step(5, lambda _: [signal.raise_signal(signal.SIGINT) for _ in range(2)])
    with pytest.raises(KeyboardInterrupt):
        run(tmp_path)
    assert saved_step(tmp_path) == 3


def test_another_thread_can_train(tmp_path, unbroken):
    with ThreadPoolExecutor() as pool:
        pool.submit(run, tmp_path).result()
    assert outcome(tmp_path) == unbroken


def test_a_full_disk_leaves_the_last_checkpoint(tmp_path, monkeypatch, during_step, unbroken):
    def write_half(path, content):
        with path.open("wb") as file:
            file.write(content[: len(content) // 2])
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch, pytest.raises(InputError, match=r"No space left.*--resume"):
        during_step(5, lambda _: patch.setattr(Path, "write_bytes", write_half))
        run(tmp_path)
    assert saved_step(tmp_path) == 3
    assert not list(tmp_path.glob(".writing*"))
    run(tmp_path, resume=True)
    assert outcome(tmp_path) == unbroken


@pytest.mark.parametrize("signalled", [False, True])
def test_weights_that_are_no_numbers_are_never_saved(signalled, tmp_path, during_step):
    def spoil(learner):
        next(learner.network.parameters()).data.fill_(float("nan"))
        if signalled:
            signal.raise_signal(signal.SIGTERM)

    during_step(4, spoil)
    with pytest.raises(InputError, match="no longer a number"):
        run(tmp_path)
    assert saved_step(tmp_path) == 3


def test_a_folder_that_cannot_be_written_fails_before_the_data_is_read(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match=r"Cannot write to .*run: Not a directory"):
        run(tmp_path / "file/run", data=tmp_path / "missing.txt")


@pytest.mark.parametrize("going_on", [{"overwrite": True}, {"resume": True}])
def test_an_overwritten_run_lasts_until_the_new_one_ends_and_then_leaves_nothing(
    going_on, tmp_path, during_step, unbroken
):
    run(tmp_path, seed=1)
    for name in ("structures.safetensors", "notes.txt"):
        (tmp_path / name).touch()
    older = outcome(tmp_path)
    during_step(5, lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        run(tmp_path, overwrite=True)
    assert outcome(tmp_path) == older | {"files": sorted([*older["files"], NEXT_RUN])}
    assert saved_step(tmp_path / NEXT_RUN) == 3
    run(tmp_path, **going_on)
    (tmp_path / "notes.txt").unlink()
    assert outcome(tmp_path) == unbroken


def test_resuming_keeps_an_edited_card(tmp_path):
    run(tmp_path, max_steps=1)
    (tmp_path / "README.md").write_text("Trained on my notes.")
    run(tmp_path, resume=True)
    assert metrics(tmp_path)[1]["best"]
    assert (tmp_path / "README.md").read_text() == "Trained on my notes."


def test_a_run_without_a_folder_is_kept_on_ctrl_c_and_only_then(
    tmp_path, monkeypatch, during_step, usual_signals, unbroken, capsys
):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    run(None, max_steps=1)
    assert not list(tmp_path.glob("pvae-*"))
    during_step(2, lambda _: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        run(None)
    (kept,) = tmp_path.glob("pvae-*")
    assert kept.name in "".join(capsys.readouterr().err.split())
    run(kept, resume=True)
    assert outcome(kept) == unbroken


@pytest.mark.parametrize("name", ["run.json", "README.md", "metrics.jsonl"])
def test_a_users_own_file_in_the_folder_is_not_replaced(name, tmp_path):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=f"already holds {name}"):
        run(tmp_path)
    assert (tmp_path / name).read_text() == "mine"


def test_resuming_with_other_data_says_what_differs(tmp_path):
    corpus = Corpus(TEXTS, {"stars": ["1", "2"] * 30})
    arguments = {"dev": ["a b c", "d", "e"], "max_steps": 1, "resume": True}
    run(tmp_path, data=corpus, **arguments)
    with pytest.raises(InputError, match=r"changed: the training data's column 'stars'\. Undo"):
        run(tmp_path, data=replace(corpus, columns={"stars": ["2", "1"] * 30}), **arguments)
    with pytest.raises(InputError, match=r"changed: the training examples\. Undo"):
        run(tmp_path, data=corpus.select(range(50)), **arguments)
    with pytest.raises(InputError, match=r"changed: the dev examples\. Undo"):
        run(tmp_path, data=corpus, **arguments | {"dev": ["a b c", "d", "f"]})


def test_a_newer_truncated_or_mismatched_checkpoint_is_refused_by_name(tmp_path):
    run(tmp_path, max_steps=1)
    path = tmp_path / CHECKPOINT
    whole = path.read_bytes()
    with safe_open(path, "pt") as file:
        metadata, tensors = file.metadata(), {name: part.clone() for name, part in load_file(path).items()}
    weight = next(name for name in tensors if name.endswith("output.weight"))

    def refused(cause):
        with pytest.raises(InputError, match=f"{CHECKPOINT} {cause}"):
            run(tmp_path, resume=True)

    save_file(tensors, path, metadata | {"format_version": "99"})
    refused("has the newer format 99")
    unchecked = {key: value for key, value in metadata.items() if key != "checksum"}
    for name in (weight, "optimizer.0.exp_avg"):
        save_file(tensors | {name: tensors[name][:1]}, path, unchecked)
        refused("is damaged")
    for content in (
        whole[:-9],
        whole[:-400] + bytes(400),
        b"",
        (tmp_path / "model.safetensors").read_bytes(),
    ):
        path.write_bytes(content)
        refused("is damaged")


@pytest.mark.parametrize(("annealing", "last"), [(0, 4), (6, 7)])
def test_patience_stops_a_run_but_not_while_it_anneals(annealing, last, tmp_path, monkeypatch, capsys):
    losses, validate = iter([3, 1, *[2] * 9]), loop.validate
    monkeypatch.setattr(loop, "validate", lambda *given: validate(*given) | {"dev_loss": next(losses)})
    settings = {"training.patience": 2, "training.validate_every": 1, "training.kl_anneal_steps": annealing}
    for _ in range(2):
        run(tmp_path, settings, max_steps=10, resume=True)
        assert metrics(tmp_path)[-1]["step"] == last
        assert f"Stopped at step {last}: dev has not improved since step 2" in capsys.readouterr().err


def test_the_learning_rate_anneals_by_the_clock_when_that_ends_the_run(tmp_path, monkeypatch):
    learn, rates = Learner.learn, []

    def learn_for_ten_seconds(learner, *arguments):
        losses = learn(learner, *arguments)
        rates.append(learner.optimizer.param_groups[0]["lr"])
        return losses

    monkeypatch.setattr(Learner, "learn", learn_for_ten_seconds)
    monkeypatch.setattr(loop, "time", type("Clock", (), {"perf_counter": lambda: 10 * len(rates)}))
    run(tmp_path, max_steps=10**6, max_minutes=1)
    assert rates == pytest.approx([0.1, 0.1, 0.1, 0.0875, 0.075, 0.0625])
