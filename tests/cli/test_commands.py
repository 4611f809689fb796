import json
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from polarized_vae import PolarizedVAE
from polarized_vae.cli import main, streams


@pytest.fixture
def pvae(capsys, model_folder, tmp_path, monkeypatch):
    """Runs a command in a scratch folder, where the trained model is `m`."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "m").symlink_to(model_folder)

    def run(command, *more):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([*command.split(), *more])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=stop.value.code, lines=out.splitlines(), err=err)

    return run


@pytest.fixture(scope="module")
def model(model_folder):
    return PolarizedVAE.from_pretrained(model_folder)


def test_transfer_takes_an_exemplar_from_a_flag(pvae, small_grammar):
    text, exemplar, reference = small_grammar.transfers[0]
    lines = pvae("transfer --model m", text, "--take", f"syntax={exemplar}").lines
    assert lines == [reference]


def test_transfer_answers_a_table_line_for_line_across_chunks(
    pvae, model, small_grammar, tmp_path, monkeypatch
):
    monkeypatch.setattr(streams, "CHUNK", 2)
    texts, exemplars, _ = zip(*small_grammar.transfers[:5], strict=True)
    # The model's own answers: which few sentences it gets wrong differs with the CPU's arithmetic.
    expected = model.transfer(list(texts), syntax=list(exemplars))
    assert len(set(expected)) == 5 and expected != list(texts)
    rows = ["Syntax\tText", *map("\t".join, zip(exemplars, texts, strict=True))]
    (tmp_path / "in.tsv").write_text("\n".join([*rows[:3], "", *rows[3:]]) + "\n")
    assert pvae("transfer --model m --input in.tsv").lines == [*expected[:2], "", *expected[2:]]
    first = json.loads(pvae("transfer --model m --input in.tsv --json").lines[0])
    assert first == {"text": texts[0], "syntax": exemplars[0], "output": expected[0]}


def test_standard_input_is_answered_line_for_line(model_folder, small_grammar):
    text = f"{small_grammar.train.examples[0]}\n\n{small_grammar.train.examples[1]}\n"
    command = [sys.executable, "-m", "polarized_vae", "reconstruct", "--model", model_folder]
    result = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
    assert (result.stdout, result.stderr) == (text, "")


def test_sample_follows_its_seed(pvae):
    first, again, other = (
        pvae(f"sample --model m -n 12 --temperature 1 --seed {seed}").lines for seed in (1, 1, 2)
    )
    assert len(first) == 12
    assert first == again != other


def test_interpolate_prints_the_path(pvae, model, small_grammar):
    text, exemplar, reference = small_grammar.transfers[0]
    lines = pvae("interpolate --model m --steps 3 --subspace syntax", text, exemplar).lines
    assert lines[::2] == [text, reference]
    assert lines == model.interpolate(text, exemplar, steps=3, subspace="syntax")


def test_encode_prints_the_means_and_keeps_a_blank(pvae, model):
    means = model.encode("The cat sees the dog.")
    line, blank = pvae("encode --model m", "The cat sees the dog.", "").lines
    for name, field in zip(model.subspaces, line.split("\t"), strict=True):
        np.testing.assert_allclose(np.array(field.split(), float), means[name][0], atol=1e-5)
    assert blank == ""
    (line,) = pvae("encode --model m --json --subspace syntax", "The cat sees the dog.").lines
    assert list(json.loads(line)) == ["text", "syntax"]


def test_search_prints_the_nearest_first(pvae, small_grammar, tmp_path):
    texts = small_grammar.train.examples[:50]
    (tmp_path / "all.txt").write_text("\n".join(texts))
    found, blank = pvae("search --model m --data all.txt --subspace semantics -n 3", texts[7], "").lines
    assert (found.split("\t")[0], found.count("\t"), blank) == (texts[7], 2, "")


def test_train_writes_a_run_folder_and_tells_how_it_goes(pvae, small_grammar, tmp_path):
    (tmp_path / "all.txt").write_text("\n".join(small_grammar.train.examples))
    result = pvae(
        "train all.txt --subspace words=overlap --set subspaces.words.size=5 --max-steps 2 --out run"
    )
    assert (result.status, result.lines) == (0, [])
    assert all(part in result.err for part in ("dev loss", "of 5 units active", "to positives", "output:"))
    assert PolarizedVAE.from_pretrained(tmp_path / "run").encode("The cat.")["words"].shape == (1, 5)


def test_demo_counts_the_transfers_that_are_really_right(pvae):
    lines = pvae("demo --set training.max_steps=1").lines
    assert lines[0] == "The default model, english-base:"
    assert "0 of 500 transfers (0.0%) are exactly right." in lines


def test_paraphrase_answers_line_for_line(pvae):
    texts = ("A man is riding a horse.", "", "Two dogs run.")
    lines = pvae("paraphrase --model english -n 3", *texts).lines
    objects = list(map(json.loads, pvae("paraphrase --model english -n 3 --json", *texts).lines))
    assert [found["text"] for found in objects] == list(texts)
    assert [len(found["candidates"]) for found in objects] == [3, 0, 3]
    assert lines == ["\t".join(each["text"] for each in found["candidates"]) for found in objects]


def test_json_gives_the_scores_and_changes_of_a_ranked_transfer(pvae):
    arguments = (
        "A tall man in a hat is riding a horse.",
        "--take",
        "syntax=A girl is eating.",
        "--model=english",
    )
    found = json.loads(pvae("transfer --json", *arguments).lines[0])
    (best,) = found["candidates"]
    assert pvae("transfer", *arguments).lines == [found["output"]] == [best["text"]]
    assert "hat" in best["dropped"]
    assert {"tree_distance", "surprise"} <= best["scores"].keys()


def test_a_model_that_does_not_copy_gives_candidates_too(pvae, small_grammar):
    text, exemplar, reference = small_grammar.transfers[0]
    found = pvae("transfer --model m -n 3", text, "--take", f"syntax={exemplar}").lines[0].split("\t")
    assert (found[0], len(set(found))) == (reference, 3)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("train missing.txt --out run", "missing.txt"),
        ("train empty.txt --out run", "empty"),
        ("train broken.jsonl --out run", "line 2"),
        ("train plain.txt --out m", "already holds a model"),
        ("train plain.txt --out plain.txt/run", "Cannot write"),
        ("train plain.txt --out run --set decoder.dropuot=0", "Did you mean 'dropout'"),
        ("train plain.txt --out run --set subspaces.syntax.proximity=cos", "Did you mean 'cosine'"),
        ("train plain.txt --out run --device tpu", "no device 'tpu'"),
        ("train plain.txt --out run --dev plain.txt", "0 training examples are left"),
        ("transfer --model m --input other.csv", "text"),
        ("transfer --model m --input plain.txt", "There is no exemplar"),
        ("transfer --model m Hello --take sintax=Hi", "Did you mean 'syntax'"),
        ("transfer --model m Hello --take Hi", "SUBSPACE=EXAMPLE"),
        ("transfer --model m Hi --take syntax=" + "la," * 51, "more than the 100 words"),
        ("transfer --model m --input long.tsv --take syntax=Hi", "Keep one"),
        ("transfer Hello --take syntax=Hi -n 51", "1 to 50"),
        ("transfer Hello --take syntax=Hi -n 2 --beam 3", "Drop the beam"),
        ("paraphrase Hello -n 0", "1 to 50"),
        ("paraphrase Hello --template (S", "Broken template"),
        ("paraphrase --model m Hello", "no bank of structures"),
        ("paraphrase caf\udce9", "not valid Unicode"),
        ("parse caf\udce9", "not valid Unicode"),
        (
            "train plain.txt --out run --recipe paper --set decoder.kind=transformer",
            "needs a subspace with a memory",
        ),
        ("reconstruct --model . Hello", "is not a model"),
        ("reconstruct --model ./m/nothing Hello", "There is no folder"),
        ("reconstruct --model m Hello --beam 0", "beam"),
        ("encode --model m Hello --subspace tone", "Unknown subspace 'tone'"),
        ("search --model m Hello --data plain.txt --subspace tone", "Unknown subspace 'tone'"),
    ],
)
def test_a_mistake_gets_one_message_and_exit_2(pvae, tmp_path, command, message):
    files = {
        "empty.txt": "",
        "plain.txt": "One cat.\nTwo cats.\n",
        "broken.jsonl": '{"text": "a"}\n{"text": \n',
        "other.csv": "name,age\nAda,3\n",
        "long.tsv": "text\tsyntax\nHi.\tHo.\n" + "la " * 101 + "\tHo.\n",
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    result = pvae(command)
    assert (result.status, result.lines, result.err.count("Error:")) == (2, [], 1)
    assert message.lower() in result.err.lower()


def test_help_imports_no_torch():
    command = [sys.executable, "-X", "importtime", "-m", "polarized_vae", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "transfer" in result.stdout
    assert "typer" in imported
    assert not imported & {"torch", "numba", "sklearn"}


def test_a_text_that_is_too_long_is_named_by_its_line_and_keeps_its_place(pvae, tmp_path):
    (tmp_path / "long.tsv").write_text("text\tsyntax\nHi.\tHo.\n" + "la " * 101 + "\tHo.\n")
    result = pvae("encode --model m --input long.tsv")
    assert (result.status, list(map(bool, result.lines))) == (2, [True, False])
    assert "Line 3 has more than the 100 words" in result.err
