"""One small model of made-up reviews, in Russian and Chinese at once."""

import json
from itertools import product

import numpy as np
import pytest

from polarized_vae import Decoding, InputError, PolarizedVAE, train
from polarized_vae.cli import main
from polarized_vae.syntax.words import split_words

GOOD, BAD = "хорошо", "плохо"
RUSSIAN = {"чудесный": GOOD, "отличный": GOOD, "ужасный": BAD, "скверный": BAD}
CHINESE = {"好": GOOD, "棒": GOOD, "差": BAD, "糟": BAD}
QUICK = {"device": "cpu", "verbose": False}


def reviews():
    things, times = ("Суп", "Чай", "Хлеб", "Салат", "Торт", "Зал"), ("", "там ", "у них ", "в этом кафе ")
    for thing, time, very, word in product(things, times, ("", "очень "), RUSSIAN):
        yield {"text": f"{thing} {time}был {very}{word}.", "mood": RUSSIAN[word]}
    for thing, time, very, word in product("汤茶饭鱼", ("", "今天的", "他们的"), ("很", "非常"), CHINESE):
        yield {"text": f"{time}{thing}{very}{word}。", "mood": CHINESE[word]}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    out, rows = tmp_path_factory.mktemp("steering"), list(reviews())
    for row in rows[::7]:
        row["mood"] = None
    subspaces = {"content": "overlap", "mood": "label:mood", "size": "length"}
    narrow = {
        "subspaces.content.encoder.embedding_size": 8,
        "subspaces.mood.encoder": {"embedding_size": 16, "hidden_size": 16},
        "decoder": {"embedding_size": 32, "hidden_size": 48, "dropout": 0},
        "training": {"learning_rate": 0.01, "validate_every": 1000, "precision": "fp32"},
    }
    train(rows, subspaces=subspaces, settings=narrow, max_steps=350, out=out, **QUICK)
    return out


@pytest.fixture(scope="module")
def model(folder):
    return PolarizedVAE.from_pretrained(folder, device="cpu")


@pytest.mark.parametrize("decoding", [Decoding(), Decoding(rank=False), Decoding(beam=3)])
@pytest.mark.parametrize(
    ("text", "mood", "outputs"),
    [
        ("Борщ у них был ужасный.", GOOD, ["Борщ у них был чудесный.", "Борщ у них был отличный."]),
        ("Чай был очень чудесный.", BAD, ["Чай был очень ужасный.", "Чай был очень скверный."]),
        ("今天的茶很差。", GOOD, ["今天的茶很好。", "今天的茶很棒。"]),
    ],
)
def test_steering_changes_the_telling_word_and_keeps_the_rest(model, text, mood, outputs, decoding):
    assert model.transfer(text, to={"mood": mood}, decoding=decoding)[0] in outputs


def test_no_candidate_copies_a_giveaway(model):
    (candidates,) = model.candidates("Суп там был ужасный.", to={"mood": GOOD}, count=10)
    assert len({candidate.text for candidate in candidates}) == 10
    assert all("ужасный" in candidate.dropped for candidate in candidates)


def test_an_exemplar_steers_as_its_value_does(model):
    outputs = model.transfer("Суп там был ужасный.", mood="Торт был отличный.")
    assert model.predict([*outputs, ""])["mood"] == [GOOD, None]


def test_a_number_moves_its_own_attribute_and_keeps_the_other(model):
    texts = ["Суп в этом кафе был очень ужасный.", "Чай был чудесный."]
    outputs = model.transfer(texts, to={"size": [3, 6]})
    assert [len(split_words(text)) - 1 for text in outputs] == pytest.approx([3, 6], abs=1)
    assert model.predict(outputs)["mood"] == [BAD, GOOD]


def test_a_blank_value_no_strength_or_the_own_value_changes_nothing(model):
    text = "Суп там был ужасный."
    assert model.transfer([text] * 3, to={"mood": [None, "", BAD.upper()]}) == [text] * 3
    assert model.transfer(text, to={"mood": GOOD}, strength=0) == [text]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"to": {"mood": "meh"}}, f"no value 'meh'. Choose from: {BAD}, {GOOD}"),
        ({"to": {"size": 99}}, "Give a number from 3 to 7"),
        ({"to": {"size": "long"}}, "Give a number"),
        ({"to": {"content": "x"}}, "has no values to steer to"),
        ({"to": {"mod": GOOD}}, "Did you mean 'mood'"),
        ({"to": {"mood": [GOOD, BAD]}}, "Give one each, or one"),
        ({"to": {"mood": GOOD}, "mood": "Суп."}, "both an exemplar and a value"),
        ({"to": {"mood": GOOD}, "strength": -1}, "Give 0"),
        ({"to": {"mood": GOOD}, "strength": float("nan")}, "Give 0"),
    ],
)
def test_a_bad_request_is_refused_with_its_mend(model, arguments, message):
    with pytest.raises(InputError, match=message):
        model.transfer("Суп был ужасный.", **arguments)


def test_a_column_steers_row_by_row_and_a_bad_value_keeps_its_place(folder, model, tmp_path, capsys):
    text = "Суп был ужасный."
    (tmp_path / "in.csv").write_text(f"Text;To:Mood\n{text};{GOOD}\n{text};meh\n{text};\n", encoding="utf-8")
    with pytest.raises(SystemExit, match="2"):
        main(["transfer", "--model", str(folder), "--input", str(tmp_path / "in.csv"), "--json"])
    first, second, third = map(json.loads, capsys.readouterr().out.splitlines())
    assert [first["output"]] == model.transfer(text, to={"mood": GOOD}) != [text]
    assert (second["line"], third["output"]) == (3, text)


def test_fine_tuning_starts_from_the_model_and_learns_new_words_and_labels(folder, model):
    rows = [*reviews(), *({"text": f"Суп был пресный {n}.", "mood": "средне"} for n in range(20))]
    tuned = train(rows, init=folder, max_steps=1, settings={"training.learning_rate": 1e-6}, **QUICK)
    texts = [row["text"] for row in rows[:20]]
    np.testing.assert_allclose(tuned.encode(texts)["mood"], model.encode(texts)["mood"], atol=1e-2)
    assert set(tuned.values["mood"]) == {GOOD, BAD, "средне"}
    assert (
        model._medium.codec.id_of("пресный")
        < len(model._medium.codec)
        <= tuned._medium.codec.id_of("пресный")
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"subspaces": {"topic": "none"}}, "cannot gain one"),
        ({"settings": {"decoder.hidden_size": 8}}, "change the shape"),
        ({"recipe": "paper"}, "Drop --recipe"),
    ],
)
def test_fine_tuning_refuses_another_shape(folder, arguments, message):
    with pytest.raises(InputError, match=message):
        train(list(reviews()), init=folder, max_steps=1, **arguments, **QUICK)


def test_the_bundled_model_can_be_fine_tuned_and_keeps_its_credits(small_grammar, tmp_path):
    settings = {"training.batch_size": 8, "training.dev_examples": 8}
    tuned = train(small_grammar.dev, init="english", max_steps=1, settings=settings, out=tmp_path, **QUICK)
    assert tuned.transfer("The goalkeeper caught the ball.", syntax="The parcel was weighed by a clerk.") == [
        "The ball was caught by the goalkeeper."
    ]
    assert "SNLI" in (tmp_path / "README.md").read_text(encoding="utf-8")
