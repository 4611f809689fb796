import json

import pytest
import typer
from typer.testing import CliRunner

from polarized_vae.cli.parse import parse
from polarized_vae.support.errors import InputError
from polarized_vae.syntax.tree import read_tree


def run(*arguments, stdin=None):
    app = typer.Typer()
    app.command()(parse)
    result = CliRunner().invoke(app, list(map(str, arguments)), input=stdin, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout.splitlines()


def test_each_input_line_gives_one_output_line():
    first, blank, last = run(stdin="Cats nap.\n\nHello\n")
    assert (read_tree(first).words(), blank, read_tree(last).words()) == (["Cats", "nap", "."], "", ["Hello"])


def test_a_sentence_that_is_too_long_keeps_its_place(capsys):
    with pytest.raises(InputError, match="1 of 3 inputs"):
        parse(["Cats nap.", "nap " * 251, "Hello"])
    shown = capsys.readouterr()
    assert [bool(line) for line in shown.out.splitlines()] == [True, False, True]
    assert "Line 2 has more than the parser's 250 words" in shown.err


def test_json_pairs_each_text_with_its_tree(tmp_path):
    (tmp_path / "in.txt").write_text("Cats nap.\n\n")
    records = list(map(json.loads, run("--input", tmp_path / "in.txt", "--json")))
    assert records == [{"text": "Cats nap.", "tree": run("Cats nap.")[0]}, {"text": "", "tree": ""}]


def test_a_trained_parser_is_used_and_replaced_only_on_request(toy_treebank, tmp_path):
    trees, out = tmp_path / "toy.trees", tmp_path / "parser"
    trees.write_text("\n".join(map(str, toy_treebank[:8])))
    train = ["--train", trees, trees, "--dev", trees, "--out", out, "--epochs", 1]
    run(*train)
    labels = read_tree(run("--parser", out, "mika tolu dan")[0]).preorder_labels()
    assert set(labels) <= {"ROOT", "CL", "NOM", "PRED", "N", "A", "V"}
    weights = (out / "parser.safetensors").read_bytes()
    with pytest.raises(InputError, match="--overwrite"):
        run(*train, "--seed", 1)
    assert (out / "parser.safetensors").read_bytes() == weights
    run(*train, "--seed", 1, "--overwrite")
    assert (out / "parser.safetensors").read_bytes() != weights


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        (["--train", "a.trees"], "--out DIR"),
        (["--train", "--out", "parser"], "TREEBANK"),
        (["a.trees", "--seed", "0"], "--seed is for training"),
        (["--train", "a.trees", "--out", "parser", "--json"], "--json does not go"),
    ],
)
def test_missing_or_misplaced_options_are_refused(arguments, hint):
    with pytest.raises(InputError, match=hint):
        run(*arguments)
