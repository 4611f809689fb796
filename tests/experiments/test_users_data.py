import shlex
from pathlib import Path

import numpy as np
import pytest

from experiments.digit_images.data import sources
from experiments.lengths import exemplars_for, length_scores, lengths
from experiments.results import page, page_file, read_results
from experiments.swaps import Table
from polarized_vae.config import Config
from polarized_vae.recipes import DataProfile, resolve_config

ROOT = Path(__file__).parents[2] / "experiments"
DATA = {
    "yelp": DataProfile(examples=167_000),
    "stsb": DataProfile(examples=10_000),
    "erasure": DataProfile(examples=2079),
    "reviews": DataProfile(examples=2079),
    "dutch": DataProfile(examples=4800, english=False),
    "spoken_digits": DataProfile("audio"),
    "digit_images": DataProfile("images"),
}


@pytest.mark.parametrize("name", DATA)
def test_the_committed_page_is_what_the_committed_results_give(name):
    assert page(ROOT / name) == page_file(ROOT / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("name", DATA)
def test_each_command_still_gives_the_settings_that_were_scored(name):
    runs = [run for run in read_results(ROOT / name / "results").values() if "command" in run]
    assert len(runs) >= 2
    for run in runs:
        words = shlex.split(run["command"])
        subspaces, settings, recipes = (
            [words[at + 1] for at, word in enumerate(words) if word == flag]
            for flag in ("--subspace", "--set", "--recipe")
        )
        now = resolve_config(
            *recipes, subspaces=subspaces, settings=settings, data=DATA[name]
        ).as_when_stored(run["config"])
        from_the_data = {"subspaces": {"__all__": {"values"}}}
        assert Config.from_stored(run["config"]).model_dump(exclude=from_the_data) == now.model_dump(
            exclude=from_the_data
        )


def test_copying_scores_nothing_on_length_and_the_exemplar_everything():
    texts = ["a " * count for count in range(1, 12)]
    exemplars = exemplars_for(texts, least_gap=3)
    assert (abs(lengths(texts) - lengths(exemplars)) >= 3).all()
    assert list(length_scores(texts, exemplars, texts).values()) == [11, 0, 0]
    assert list(length_scores(texts, exemplars, exemplars).values()) == [11, 100, 100]


def test_an_exemplar_differs_from_its_source_in_every_attribute(tmp_path):
    rows = [{"path": "x", "a": str(a), "b": str(b)} for a, b in np.ndindex(3, 4)]
    table = Table.write(tmp_path / "table.csv", rows)
    assert all((own != own[table.exemplars()]).all() for own in table.labels.values())


def test_no_handwriting_is_in_two_splits():
    assert sorted(np.concatenate(list(sources(100).values()))) == list(range(100))


def test_the_yelp_scorer_gives_the_known_scores_of_a_published_system(corpora):
    from experiments.yelp.scoring import _bleu, _lines

    references = [_lines(file) for file in sorted(corpora.glob("yelp/references/*.txt"))]
    assert _bleu(_lines(corpora / "yelp/systems/DualRL.txt"), references) == pytest.approx(55.0, abs=0.05)


def test_the_independent_yelp_judge_answers_in_the_order_of_the_texts():
    from experiments.yelp.judge import sentiments

    texts = ["the soup was cold and the waiter was rude.", "lovely bread!", "awful.", "lovely bread!"]
    assert sentiments(texts) == ["negative", "positive", "negative", "positive"]
