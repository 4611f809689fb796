"""A trained model, given tables and files."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from polarized_vae import InputError, PolarizedVAE
from polarized_vae.cli import main

MODELS = Path(__file__).parents[1] / "fixtures/models"
TEXTS = ["The dog chases the cat.", "", "The dog chases the cat."]


@pytest.fixture(scope="module")
def model():
    return PolarizedVAE.from_pretrained(MODELS / "paper", device="cpu")


def run(*arguments):
    with pytest.raises(SystemExit) as stop:
        main(list(map(str, arguments)))
    return stop.value.code


@pytest.mark.parametrize("kind", [pd.DataFrame, dict])
def test_a_table_gives_a_code_for_each_row_and_not_for_its_column_names(model, kind):
    codes = model.encode(kind({"id": [1, 2, 3], "text": TEXTS}))
    assert all(np.array_equal(codes[name], own) for name, own in model.encode(TEXTS).items())
    with pytest.raises(InputError, match="has no column 'text'"):
        model.encode(kind({"id": [1, 2, 3], "stars": [3, 4, 5]}))


def test_a_table_of_numbers_or_with_a_column_of_arrays_gives_vectors():
    model = PolarizedVAE.from_pretrained(MODELS / "vectors", device="cpu")
    vectors, name = np.sin(np.arange(18.0)).reshape(3, 6), model.subspaces[0]
    for table in (pd.DataFrame(vectors), pd.DataFrame({"x": list(vectors), "kind": list("aba")})):
        assert np.array_equal(model.encode(table)[name], model.encode(vectors)[name])


def test_subspaces_may_come_from_a_generator(model):
    assert list(model.encode(TEXTS, subspaces=(name for name in model.subspaces))) == list(model.subspaces)


def test_a_long_text_among_those_to_search_is_named_by_file_and_line(model, tmp_path, capsys):
    (tmp_path / "a.txt").write_text("A dog runs.\n\nA dog runs.\n" + "word " * 101)
    flags = ["--data", tmp_path / "a.txt", "--subspace", model.subspaces[0], "--model", MODELS / "paper"]
    assert run("search", "A cat.", *flags) == 2
    assert "a.txt, line 4 has a text" in capsys.readouterr().err


def test_no_header_gives_an_output_for_every_row(tmp_path, capsys):
    (tmp_path / "a.csv").write_text("book a flight,travel\nplay some jazz,music\n")
    command = ["encode", "--input", tmp_path / "a.csv", "--model", MODELS / "paper"]
    assert run(*command) == 2 and "--no-header" in capsys.readouterr().err
    assert run(*command, "--no-header") == 0 and len(capsys.readouterr().out.splitlines()) == 2
