"""Training is replaced here by a record of what was asked for; test_reproduce.py runs it."""

from pathlib import Path
from types import SimpleNamespace

import pytest

from experiments.paper import __main__ as paper
from experiments.snli import Snli
from experiments.study import __main__ as command
from experiments.study import preparing
from polarized_vae import PolarizedVAE
from polarized_vae.study import Study
from polarized_vae.study.ballots import Ballot
from polarized_vae.web import hosting

ROWS = ["standard", "dss-vae", "polarized"]


def echo(name):
    return SimpleNamespace(
        transfer=lambda texts, syntax: [f"{name} {a} {b}" for a, b in zip(texts, syntax, strict=True)]
    )


@pytest.fixture
def trained(tmp_path, monkeypatch):
    runs = []

    def train_run(_, config, folder, objective):
        runs.append((config, folder, objective))
        return echo(folder.name.rpartition("-")[0]), {}

    (tmp_path / "transfer_test.tsv").write_text(
        "text\tsyntax\n" + "".join(f"t{n}\ts{n}\n" for n in range(300))
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Snli, "dataset", lambda *_: SimpleNamespace(fingerprint=lambda: ""))
    monkeypatch.setattr(preparing, "train_run", train_run)
    monkeypatch.setattr(PolarizedVAE, "from_pretrained", lambda _: echo("bundled"))
    monkeypatch.setattr(hosting, "run", lambda *_: None)
    return runs


@pytest.fixture
def start(trained, capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            command.main([*arguments, "--port", "0", "--public-url", "http://lab.test"])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=stop.value.code, links=out.splitlines(), err=err)

    return run


def test_one_command_serves_four_systems_and_later_the_same_study(start):
    links = start(".").links
    study = Study("runs/study/steps-2500-seed-0/study.sqlite")
    assert (study.systems, len(study.examples), len(links)) == ([*ROWS, "bundled"], 100, 5)
    for example in study.examples.values():
        assert example.outputs == {name: f"{name} {example.text} {example.syntax}" for name in study.systems}

    Ballot(study, "rater-1").vote(1, "meaning", study.examples[1].outputs["bundled"])
    assert start("no-longer-needed").links == links != start(".", "--steps=3").links
    assert len(study.votes()) == 1


def test_the_models_are_table_1s_in_the_same_folders(start, trained, monkeypatch):
    def stop_at_training(_, *run):
        raise InterruptedError(run)

    start(".")
    monkeypatch.setattr(paper, "train_run", stop_at_training)
    for name, run in zip(ROWS, trained, strict=True):
        with pytest.raises(InterruptedError) as stop:
            paper.reproduce(Snli(Path()), name, None, 0, Path("runs/paper"))
        assert stop.value.args == (run,)


def test_without_snli_it_says_how_to_give_it(start):
    result = start("nowhere")
    assert result.status == 2
    assert "SNLI=path/to/snli_1.0" in result.err
