import json

import pytest
from typer import Typer
from typer.testing import CliRunner

from polarized_vae.cli.inspect import inspect

TEXTS = ["[bold]Owls[/bold] hoot", "Bees hum", "Frogs croak", "Six tall cranes wade across the marsh", "Rain"]


@pytest.fixture
def run(tmp_path):
    (tmp_path / "data.csv").write_text("text,kind\n" + "".join(f"{text},x\n" for text in TEXTS))
    (tmp_path / "dev.txt").write_text("rain.\n")
    (tmp_path / "test.tsv").write_text("text\tsyntax\nSnow\tFrogs croak\n")
    app = Typer()
    app.command()(inspect)

    def run(*flags):
        subspaces = [
            "--subspace",
            "meaning=entailment",
            "--subspace",
            "size=length",
            "--subspace",
            "rest=none",
        ]
        result = CliRunner().invoke(app, [str(tmp_path / "data.csv"), *subspaces, *map(str, flags)])
        assert result.exit_code == 0, result.exception
        return result.stdout

    return run


def test_json_counts_what_is_left_after_dev_and_excluded_sentences(run, tmp_path):
    found = json.loads(run("--json", "--dev", tmp_path / "dev.txt", "--exclude", tmp_path / "test.tsv"))
    assert (found["examples"], found["pairs"], found["left_out"], found["columns"]) == (3, 0, 2, ["kind"])
    assert found["head"] == [TEXTS[0], TEXTS[1], TEXTS[3]]


def test_a_criterion_that_mines_nothing_is_reported_beside_the_others(run):
    shown = run("--recipe", "paper")
    assert "no labelled pairs" in shown
    assert "60.0% of examples have a positive" in shown
    assert f"negative       {TEXTS[3]}" in shown
    assert TEXTS[0] in shown
