import json
import re
from html.parser import HTMLParser

import pytest

from polarized_vae.data.system_files import read_outputs
from polarized_vae.evaluation import evaluate, read_pairs
from polarized_vae.support.errors import InputError

TEXTS = ["A man rides a horse.", "The girl reads a book.", "Dogs bark at night."]
EXEMPLARS = ["It rains.", "There is a cat on the mat.", "Birds are singing."]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.texts = [], [], []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.texts.append(data)


@pytest.fixture
def write_outputs(tmp_path):
    def write(content):
        path = tmp_path / "outputs.txt"
        path.write_bytes(content.encode())
        return path

    return write


@pytest.fixture
def model(stand_in, noise):
    return stand_in(semantics=lambda s: noise(s, 6), syntax=lambda s: [float(len(s))])


def test_an_outputs_file_is_one_output_a_line_whatever_it_contains(write_outputs):
    lines = ["text", '"unclosed\tquote, tab', "", '{"text": "x"}', "one\u2028line\x0cstill\x85", ""]
    assert read_outputs(write_outputs("\r\n".join(lines) + "\r\n"), 6) == lines


@pytest.mark.parametrize("lines", [0, 2, 4])
def test_outputs_and_pairs_of_different_lengths_are_refused(write_pairs, write_outputs, lines):
    with pytest.raises(InputError, match=f"has {lines} lines, but there are 3 pairs"):
        evaluate(write_pairs(TEXTS, EXEMPLARS), outputs=write_outputs("a\n" * lines))


def test_a_blank_input_is_refused_by_line(write_pairs):
    with pytest.raises(InputError, match="line 3: `syntax` is blank"):
        read_pairs(write_pairs(TEXTS, ["a", " ", "c"]))


def test_two_things_to_score_are_refused(model):
    with pytest.raises(InputError, match="one thing to score"):
        evaluate("pairs.tsv", model=model, outputs="outputs.txt")


def test_a_model_without_a_syntax_subspace_is_refused(write_pairs, stand_in):
    with pytest.raises(InputError, match=r"asks for no change.*content, mood"):
        evaluate(write_pairs(TEXTS, EXEMPLARS), model=stand_in(content=None, mood=None))


def test_a_report_folder_that_is_a_file_is_refused(write_pairs, model):
    pairs = write_pairs(TEXTS, EXEMPLARS)
    with pytest.raises(InputError, match="Cannot write the report"):
        evaluate(pairs, model=model, report=pairs)


def test_markup_in_a_sentence_stays_text(write_pairs, write_outputs, tmp_path):
    markup = ["<script>alert(1)</script>", "<img src=x onerror=alert(2)>", "</dd><iframe> &amp;"]
    pairs = write_pairs([markup[0], *TEXTS[1:]], [markup[1], *EXEMPLARS[1:]])
    evaluate(pairs, outputs=write_outputs(f"{markup[2]}\n\nDogs.\n"), guards=False, report=tmp_path)
    page = Page(tmp_path / "report.html")
    assert not {"script", "img", "iframe"} & set(page.tags)
    assert set(markup) <= set(page.texts)


def test_the_worst_output_is_shown_as_such(write_pairs, write_outputs, sentences, tmp_path):
    outputs = write_outputs("\n".join([*sentences[:29], "Purple monkeys."]))
    evaluate(write_pairs(sentences[:30], sentences[30:60]), outputs=outputs, guards=False, report=tmp_path)
    worst = (tmp_path / "report.html").read_text("utf-8").partition("Worst examples")[2]
    assert re.search(r"Pair (\d+)", worst)[1] == "30"
    assert "precision 1.00" not in worst


def test_a_model_gets_every_table_and_a_plot_of_each_subspace(write_pairs, model, sentences, tmp_path):
    pairs = write_pairs(sentences[:60], sentences[60:120], sentences[120:180])
    results = evaluate(pairs, model=model, guards=False, report=tmp_path / "new" / "folder")
    assert results == json.loads(json.dumps(results, allow_nan=False))
    assert results["reconstruction_bleu"] == 100
    assert results["leak"]["length_r2"]["syntax"] > 0.9
    assert "entailment" in results["leak"]["auc"]
    assert "--train-data" in results["left_out"]["forward perplexity"]

    page = Page(tmp_path / "new" / "folder" / "report.html")
    assert {"Transfer", "Guards", "Subspaces", "Correlation", "Leak matrix", "Left out"} <= set(page.texts)
    assert [link.partition(",")[0] for link in page.links] == ["data:image/png;base64"] * 2


def test_one_pair_is_enough_for_all_but_the_probes(write_pairs, model, tmp_path):
    results = evaluate(write_pairs(TEXTS[:1], EXEMPLARS[:1]), model=model, guards=False, report=tmp_path)
    assert "the leak matrix" in json.loads(json.dumps(results, allow_nan=False))["left_out"]


def test_training_text_gives_forward_perplexity(lmplz, write_pairs, model, sentences, tmp_path):
    (tmp_path / "train.txt").write_text("\n".join(sentences[:100]))
    results = evaluate(
        write_pairs(TEXTS, EXEMPLARS), model=model, train_data=[tmp_path / "train.txt"], guards=False
    )
    assert 1 < results["forward_perplexity"]["samples"] < results["forward_perplexity"]["real"]
