import json
from pathlib import Path

import pytest

from experiments.english_base import families, labels, page
from experiments.english_base.challenges import read_challenge
from experiments.english_base.labels import Label
from experiments.english_base.readings import Readings, Unread
from polarized_vae.text.pretrained.check import BUNDLED, Check

REAL = ["We sent the form on Monday, but nobody replied."]


def test_the_page_is_what_the_committed_results_give():
    assert page.render() == page.PAGE.read_text(encoding="utf-8")


def test_the_readme_and_the_bundled_threshold_are_the_recorded_ones():
    result = json.loads((page.RESULTS / "everyday.json").read_text())
    assert Check.load(BUNDLED).threshold == result["threshold"]
    for name in ("english-base", "english"):
        usable, wrong = (100 * result["systems"][name][kind]["share"] for kind in ("usable", "wrong"))
        assert f"{usable:.1f}% and {wrong:.1f}%" in (Path(__file__).parents[2] / "README.md").read_text()


def test_no_challenge_is_trained_on_and_the_splits_share_no_source():
    trained = {sentence.text for family in families.families("train") for sentence in family}
    held_out = {row["text"] for name in ("forms", "forms-dev", "spans") for row in read_challenge(name)}
    held_out |= {text for row in read_challenge("negation") for text in row.values()}
    assert not trained & held_out
    sources = [{family[0].text for family in families.families(split)} for split in ("train", "test")]
    assert len(sources[0]) > 12_000
    assert not sources[0] & sources[1]


def test_the_forms_are_calibrated_on_other_sentences_than_they_are_scored_on():
    dev, test = ({row["text"] for row in read_challenge(name)} for name in ("forms-dev", "forms"))
    assert not dev & test


def test_labels_of_real_sentences_are_stored_without_their_words(tmp_path):
    own = [Label(REAL[0], "On Monday we sent the form on time, but nobody replied.", False, "fronted", 6)]
    labels.write_labels(file := tmp_path / "labels.tsv", own, REAL)
    assert "nobody" not in file.read_text()
    assert labels.read_labels(file, REAL) == own


def test_an_output_counts_only_once_it_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr("experiments.english_base.readings.FOLDER", tmp_path)
    outputs = [
        "Nobody replied, although we sent the form on Monday.",
        REAL[0].replace("sent", "posted"),
        "No.",
    ]
    pairs, waiting = [(REAL[0], text) for text in outputs], tmp_path / "unread.json"
    with pytest.raises(Unread, match="3 pairs"):
        Readings("dev", REAL).require(pairs, waiting)
    (tmp_path / "unread").mkdir()
    (tmp_path / "unread/labels.json").write_text(json.dumps([[*pair, pair[1] != "No."] for pair in pairs]))
    Readings("dev", REAL).require(pairs, waiting)
    kinds = [Readings("dev", REAL).kind(REAL[0], text) for text in (*outputs, None)]
    assert kinds == ["usable", "trivial", "wrong", "unchanged"]


@pytest.mark.parametrize(
    ("text", "opposite"),
    [
        ("Nobody came, and we can't wait.", "Somebody came, and we can wait."),
        ("it doesn't work without a key", "it does work with a key"),
        ("No, the knot is a no-go.", None),
    ],
)
def test_a_sentence_is_affirmed_by_whole_words(text, opposite):
    assert families.affirmed(text) == opposite
