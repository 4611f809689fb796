"""Scores of labels, numbers and lengths, on outputs whose true values are known."""

import json
from itertools import product

import numpy as np
import pytest
import sacrebleu
from PIL import Image
from statsmodels.stats.proportion import proportion_confint

from polarized_vae.evaluation import evaluate
from polarized_vae.evaluation.report.terminal import print_results
from polarized_vae.support.errors import InputError

DISHES = [f"dish{number}" for number in range(30)]
MOODS = {"glad": "lovely", "sad": "awful"}
PRICES = {1: "cheap", 5: "fair", 9: "dear"}


def review(dish, mood="glad", price=5):
    return f"the {dish} was {MOODS[mood]} and {PRICES[price]}"


@pytest.fixture
def write(tmp_path):
    def write(name, **columns):
        rows = [[key.replace("to_", "to:") for key in columns], *zip(*columns.values(), strict=True)]
        (tmp_path / name).write_text("".join("\t".join(map(str, row)) + "\n" for row in rows), "utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def reviews(write):
    rows = list(product(DISHES, MOODS, PRICES))
    _, moods, prices = zip(*rows, strict=True)
    return write("train.tsv", text=[review(*row) for row in rows], mood=moods, price=prices)


@pytest.fixture
def score(tmp_path, reviews):
    def score(table, outputs, **options):
        (tmp_path / "outputs.txt").write_text("".join(f"{line}\n" for line in outputs), "utf-8")
        options = {"train_data": reviews, "guards": False} | options
        results = evaluate(table, outputs=tmp_path / "outputs.txt", **options)
        return json.loads(json.dumps(results, allow_nan=False))

    return score


def test_moved_and_kept_are_the_shares_of_right_outputs(write, score, capsys):
    table = write("swaps.tsv", text=[review("soup")] * 5, to_mood=["SAD"] * 4 + [""])
    outputs = [review("soup", "sad"), review("soup", "sad", 9), review("soup"), "", review("soup")]
    results = score(table, outputs, subspaces={"price": "value:price"})
    mood, price = results["attributes"]["mood"], results["attributes"]["price"]
    assert (mood["moved"]["share"], mood["moved"]["rows"], mood["moved"]["by_copying"]) == (0.5, 4, 0)
    assert price["kept"]["interval"] == pytest.approx(proportion_confint(3, 5, method="wilson"))
    assert (mood["kept"]["share"], mood["kept"]["rows"], price["kept"]["share"]) == (1, 1, 0.6)
    assert mood["judge"]["accuracy"] == 1
    print_results(results)
    assert "mood moved" in capsys.readouterr().out


def test_an_exemplar_asks_for_its_own_label_and_a_column_of_labels_is_no_exemplar(write, score):
    texts, sad = [review("soup")] * 2, [review("pie", "sad")] * 2
    outputs = [review("soup", "sad"), review("soup")]
    results = score(write("swaps.tsv", text=texts, mood=sad), outputs)
    assert results["attributes"]["mood"]["moved"]["share"] == 0.5
    assert results["delta_bleu"] == results["bleu_text"] - results["bleu_mood"]
    results = score(write("swaps.tsv", text=texts, mood=["glad"] * 2, to_mood=["sad"] * 2), outputs)
    assert "bleu_mood" not in results


def test_length_moves_if_nearer_the_exemplar_among_rows_that_differ_by_three_words(write, score):
    def words(*counts):
        return ["the " * count + "." for count in counts]

    table = write("swaps.tsv", text=words(4, 4, 4, 4), length=words(10, 10, 7, 6))
    moved = score(table, words(8, 7, 7, 6), train_data=())["attributes"]["length"]["moved"]
    assert (moved["share"], moved["rows"]) == (pytest.approx(2 / 3), 3)


def test_the_judge_never_learns_from_the_examples_that_are_scored(write, score):
    table = write("swaps.tsv", text=[review(dish) for dish in DISHES], to_mood=["sad"] * 30)
    assert score(table, ["x"] * 30)["attributes"]["mood"]["judge"]["examples"] == 150


def test_a_missing_judge_is_named_and_an_unknown_value_refused_by_line(write, score):
    table = write("swaps.tsv", text=[review("soup")] * 2, mood=["glad"] * 2, to_mood=["sad", "cross"])
    assert "--train-data" in score(table, ["a", "b"], train_data=())["left_out"]["the attribute mood"]
    with pytest.raises(InputError, match=r"line 3.*'cross'.*Choose from: (glad, sad|sad, glad)"):
        score(table, ["a", "b"])


def test_several_references_score_as_in_sacrebleu_and_a_blank_is_none(write, score):
    first, second = (
        ["the soup was awful and fair all in all", "it was bad"],
        ["", "the soup was awful and dear"],
    )
    table = write(
        "swaps.tsv", text=[review("soup")] * 2, to_mood=["sad"] * 2, reference1=first, reference2=second
    )
    outputs = ["the soup was", review("soup", "sad")]
    results = score(table, outputs)
    expected = sacrebleu.corpus_bleu(outputs, [first, [None, second[1]]]).score
    assert results["bleu_reference"] == pytest.approx(expected)
    assert "nrefs:var" in results["signature"]


def test_chinese_gets_bleu_by_characters_and_nothing_english(write, score):
    texts = ["这家店的汤太凉了", "没有人来招呼我们"]
    results = score(write("swaps.tsv", text=texts, syntax=texts[::-1]), texts, train_data=(), guards=True)
    assert results["bleu_text"] == 100
    assert not {"ted_text", "delta_gm", "guards"} & results.keys()
    assert "English" in results["left_out"]["tree distance"]


def test_a_corpus_alone_shows_which_subspace_holds_a_label_and_a_number(reviews, stand_in, noise, tmp_path):
    model = stand_in(
        mood=lambda text: [float("lovely" in text), *noise(text, 3)],
        price=lambda text: [4.0 * ("dear" in text) - 4 * ("cheap" in text), *noise(text, 3)],
    )
    criteria = {"mood": "label:mood", "price": "value:price"}
    results = evaluate(model=model, data=reviews, subspaces=criteria, report=tmp_path)
    accuracy, r2 = results["leak"]["accuracy"]["label:mood"], results["leak"]["r2"]["value:price"]
    assert accuracy["mood"] == 1 > 0.65 > accuracy["price"]
    assert r2["price"] > 0.99 > 0.1 > r2["mood"]
    assert "coloured by price" in (tmp_path / "report.html").read_text("utf-8")


def test_graded_pairs_are_correlated_with_each_subspaces_cosines(write, stand_in, noise):
    angles = np.linspace(0.1, 3, 60)
    table = write(
        "pairs.tsv", sentence1=["at 0"] * 60, sentence2=[f"at {a}" for a in angles], score=5 - angles
    )

    def on_circle(text):
        return [np.cos(float(text[3:])), np.sin(float(text[3:]))]

    model = stand_in(knows=on_circle, blind=lambda text: noise(text, 4))
    found = evaluate(model=model, data=table, subspaces=["knows=score:score"])["leak"]["spearman"][
        "score:score"
    ]
    assert found["knows"] == pytest.approx(1)
    assert abs(found["blind"]) < 0.4


def test_images_are_judged_by_their_pixels_and_shown_in_the_report(write, score, tmp_path):
    rng = np.random.default_rng(0)
    names = [f"{index}.png" for index in range(44)]
    for index, name in enumerate(names):
        Image.fromarray(rng.integers(40, size=(4, 4), dtype=np.uint8) + 200 * (index % 2)).save(
            tmp_path / name
        )
    train = write("train.tsv", path=names, shade=["dark", "light"] * 22)
    table = write("swaps.tsv", path=["0.png", "2.png"], shade=["1.png", "3.png"])
    results = score(table, ["5.png", "4.png"], train_data=train, report=tmp_path)
    assert results["attributes"]["shade"]["moved"]["share"] == 0.5
    assert (tmp_path / "report.html").read_text("utf-8").count('<img src="data:image/png') >= 6
