import json
import sys

import numpy as np
import pytest

from polarized_vae import InputError, train
from polarized_vae.callbacks import TensorBoard
from polarized_vae.cli import main

VECTORS = np.random.default_rng(0).normal(size=(40, 3))
QUICK = {"settings": {"training.validate_every": 2}, "max_steps": 6, "verbose": False}


def test_a_callback_sees_each_validation_and_cannot_change_the_run(tmp_path):
    seen = []

    def meddle(metrics, model):
        seen.append(json.dumps(metrics))
        metrics.clear()
        return model.sample(2)  # not True, so the run goes on

    watched = train(VECTORS, callbacks=[meddle], out=tmp_path, **QUICK)
    assert seen == (tmp_path / "metrics.jsonl").read_text().splitlines() and len(seen) == 3
    assert watched.fingerprint == train(VECTORS, **QUICK).fingerprint


def test_true_stops_a_run_that_can_then_be_resumed(tmp_path):
    train(VECTORS, callbacks=lambda metrics, model: metrics["step"] >= 4, out=tmp_path, **QUICK)
    steps = []
    train(VECTORS, callbacks=[lambda own, _: steps.append(own["step"])], out=tmp_path, resume=True, **QUICK)
    assert steps == [6]


@pytest.mark.parametrize("given", ["tensorboard", [lambda metrics: None], [TensorBoard]])
def test_what_is_no_callback_is_refused_before_the_data_is_read(given):
    with pytest.raises(InputError, match=r"function of \(metrics, model\)"):
        train("missing.csv", callbacks=given)


def test_tensorboard_reads_back_the_metrics(tmp_path, monkeypatch):
    events = pytest.importorskip("tensorboard.backend.event_processing.event_accumulator")
    monkeypatch.chdir(tmp_path)
    np.save("x.npy", VECTORS)
    command = "train x.npy --max-steps 4 --set training.validate_every=2 --out m --tensorboard m/tb"
    with pytest.raises(SystemExit, match="0"):
        main(command.split())
    rows = list(map(json.loads, (tmp_path / "m/metrics.jsonl").read_text().splitlines()))
    read = events.EventAccumulator("m/tb").Reload()
    assert {own.step: own.value for own in read.Scalars("rest/kl")} == pytest.approx(
        {row["step"]: row["subspaces"]["rest"]["kl"] for row in rows}
    )
    assert len(read.Scalars("dev_loss")) == 2


def test_a_missing_tensorboard_names_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "tensorboard", None)
    with pytest.raises(InputError, match=r"polarized-vae\[tensorboard\]"):
        TensorBoard("logs")
