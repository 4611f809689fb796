"""Every vote in these tests is scripted. None is a person's."""

import csv
from types import SimpleNamespace

import pytest

from polarized_vae.cli import main
from polarized_vae.study import Study
from polarized_vae.study.ballots import Ballot


@pytest.fixture
def write_inputs(tmp_path):
    """Writes pairs.csv and a file for each system. Takes each system's outputs, and perhaps the pairs."""

    def write(outputs, pairs=None):
        count = len(next(iter(outputs.values())))
        with (tmp_path / "pairs.csv").open("w", newline="", encoding="utf-8") as file:
            rows = pairs or [(f"Text {row}.", f"Exemplar {row}.") for row in range(1, count + 1)]
            csv.writer(file).writerows([("text", "syntax"), *rows])
        files = {name: tmp_path / f"outputs-{position}.txt" for position, name in enumerate(outputs)}
        for name, lines in outputs.items():
            files[name].write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        return tmp_path / "pairs.csv", files

    return write


@pytest.fixture
def outputs_for():
    """Outputs whose first word tells a test, but not a browser, which system wrote them."""
    words = {"sys-red": "Rose", "sys-green": "Grass", "sys-blue": "Sky"}
    return lambda count: {
        name: [f"{word} {row}." for row in range(1, count + 1)] for name, word in words.items()
    }


@pytest.fixture
def new_study(tmp_path, write_inputs, outputs_for):
    def create(outputs=4, pairs=None, name="study.sqlite", **settings):
        inputs = write_inputs(outputs_for(outputs) if isinstance(outputs, int) else outputs, pairs)
        return Study.create(tmp_path / name, *inputs, **settings)

    return create


@pytest.fixture
def cast():
    """One vote by each rater in turn, for the output of the system named."""

    def vote(study, example, question, *systems):
        for rater, system in zip(study.raters(), systems, strict=False):
            Ballot(study, rater).vote(example, question, study.examples[example].outputs[system])

    return vote


@pytest.fixture
def pvae_study(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command, *more):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main(["study", *command.split(), *more])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=stop.value.code, out=out, err=err)

    return run
