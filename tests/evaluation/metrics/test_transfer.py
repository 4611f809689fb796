import json
import math
import subprocess
import sys

import numpy as np
import pytest
import sacrebleu
import zss
from scipy.stats import bootstrap

from polarized_vae.evaluation import read_pairs, score_transfer
from polarized_vae.evaluation.metrics.bleu import corpus_bleu
from polarized_vae.evaluation.metrics.bootstrap import interval, resampled_sums
from polarized_vae.evaluation.metrics.transfer import delta_gm
from polarized_vae.support.errors import InputError
from polarized_vae.syntax.parser import parse_cached
from polarized_vae.syntax.tree import read_tree


@pytest.fixture
def columns(sentences):
    """Texts, exemplars, and outputs with the start of the text and the ending of the exemplar."""
    texts, exemplars = sentences[:40], sentences[40:80]
    outputs = [
        " ".join(text[:-1].split()[:5] + exemplar[:-1].split()[5:]) + "."
        for text, exemplar in zip(texts, exemplars, strict=True)
    ]
    return texts, exemplars, outputs


def test_copying_the_text_scores_bleu_100_ted_0_and_delta_gm_0(columns):
    texts, exemplars, _ = columns
    scores = score_transfer(texts, exemplars, texts)
    assert (scores["bleu_text"], scores["ted_text"], scores["delta_gm"]) == (100, 0, 0)
    assert scores["intervals"]["delta_gm"] == [0, 0]
    assert "bleu_reference" not in scores


def test_bleu_equals_sacrebleus_command_line(columns, sentences, tmp_path):
    texts, exemplars, outputs = columns
    outputs[:4] = ["", outputs[1].upper(), "It's 3.5 km-long &amp; “far”, isn't it ?", outputs[3][:12]]
    references = sentences[80:120]
    scores = score_transfer(texts, exemplars, outputs, references)
    for key, targets in {"bleu_text": texts, "bleu_syntax": exemplars, "bleu_reference": references}.items():
        (tmp_path / "targets").write_text("\n".join(targets) + "\n", "utf-8")
        (tmp_path / "outputs").write_text("\n".join(outputs) + "\n", "utf-8")
        command = [
            sys.executable,
            "-m",
            "sacrebleu",
            "targets",
            "-i",
            "outputs",
            "-lc",
            "-w",
            "8",
            "-f",
            "json",
        ]
        printed = json.loads(subprocess.check_output(command, cwd=tmp_path))
        assert scores[key] == pytest.approx(printed["score"], abs=1e-7)
        assert printed["signature"] in scores["signature"]


def test_ted_is_the_mean_of_zss_distances(columns):
    texts, exemplars, outputs = (column[:8] for column in columns)
    scores = score_transfer(texts, exemplars, outputs)
    for key, targets in {"ted_text": texts, "ted_syntax": exemplars}.items():
        distances = [
            zss.simple_distance(
                read_tree(a), read_tree(b), lambda n: n.children, lambda n: n.label, lambda x, y: int(x != y)
            )
            for a, b in zip(parse_cached(outputs), parse_cached(targets), strict=True)
        ]
        assert scores[key] == pytest.approx(np.mean(distances))


def test_the_texts_words_in_the_exemplars_structure_score_above_zero():
    scores = score_transfer(
        ["A tall man in a red hat is riding a brown horse."],
        ["The girl is eating a green apple."],
        ["A man is riding a brown horse."],
    )
    assert scores["delta_bleu"] == scores["bleu_text"] - scores["bleu_syntax"] > 0
    assert scores["delta_ted"] == scores["ted_text"] - scores["ted_syntax"] > 0
    assert scores["delta_gm"] == pytest.approx(math.sqrt(scores["delta_bleu"] * scores["delta_ted"]))


def test_delta_gm_is_zero_unless_both_differences_are_positive():
    scores = delta_gm(np.array([8.0, -8, 8, -8]), np.array([3.0, 3, -3, -3]))
    assert scores.tolist() == [pytest.approx(math.sqrt(24)), 0, 0, 0]


def test_an_empty_output_is_scored_not_skipped(columns):
    texts, exemplars, _ = columns
    scores = score_transfer(texts, exemplars, ["", *texts[1:]])
    nodes_below_root = len(read_tree(parse_cached(texts[:1])[0]).preorder_labels()) - 1
    assert scores["ted_text"] == pytest.approx(nodes_below_root / len(texts))
    assert scores["bleu_text"] < 100
    assert score_transfer(texts, exemplars, [""] * len(texts))["bleu_text"] == 0


@pytest.mark.parametrize("short", ["exemplars", "outputs", "references"])
def test_columns_of_different_lengths_are_refused(short):
    given = {"exemplars": ["a", "b"], "outputs": ["a", "b"], "references": ["a", "b"], short: ["a"]}
    with pytest.raises(InputError, match=f"2 pairs but 1 {short}"):
        score_transfer(["a", "b"], **given)


def test_no_pairs_are_refused():
    with pytest.raises(InputError, match="nothing to score"):
        score_transfer([], [], [])


def test_intervals_hold_the_score_and_follow_the_seed(columns):
    first, again, other = (score_transfer(*columns, seed=seed) for seed in (0, 0, 1))
    assert first == json.loads(json.dumps(again))
    assert first["intervals"] != other["intervals"]
    assert all(low <= first[key] <= high for key, (low, high) in first["intervals"].items())


def test_the_bootstrap_is_paired(columns):
    texts, _, outputs = columns
    intervals = score_transfer(texts, texts, outputs)["intervals"]
    assert intervals["bleu_text"][0] < intervals["bleu_text"][1]
    assert intervals["delta_bleu"] == intervals["delta_ted"] == [0, 0]


def test_the_interval_of_a_mean_agrees_with_scipy():
    values = np.random.default_rng(0).exponential(size=1500)
    ours = interval(resampled_sums({"values": values}, 4000, seed=0)["values"] / len(values))
    theirs = bootstrap([values], np.mean, n_resamples=4000, method="percentile", random_state=1)
    assert ours == pytest.approx(list(theirs.confidence_interval), abs=0.004)


def test_copying_scores_the_known_reference_bleu_on_snli(corpora):
    pairs = read_pairs(corpora / "snli" / "paraphrase_test.tsv")
    expected = sacrebleu.corpus_bleu(pairs.texts, [pairs.references], lowercase=True).score
    assert corpus_bleu(pairs.texts, pairs.references) == pytest.approx(expected)
    assert round(expected, 1) == 18.0
