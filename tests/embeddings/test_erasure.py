import json
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from polarized_vae import InputError, PolarizedVAE, train
from polarized_vae.arrays.concepts import Concept
from polarized_vae.arrays.eraser_fitting import fit_erasers
from polarized_vae.arrays.erasers import joint_part
from polarized_vae.recipes import DataProfile, resolve_config

SUBSPACES = {"mood": "label:mood", "topic": "label:topic", "age": "value:age", "rest": "none"}
QUICK = {"max_steps": 1, "device": "cpu", "verbose": False}


@pytest.fixture(scope="module", params=["vectors", "embeddings"])
def model(request, points):
    return train(vars(points), recipe=request.param, subspaces=SUBSPACES, **QUICK)


def correlation(vectors, targets):
    """The largest between a number of the one and a number of the other."""
    return np.abs(np.corrcoef(vectors.T, targets.T)[: vectors.shape[1], vectors.shape[1] :]).max()


@pytest.mark.parametrize("names", [["mood"], ["topic"], ["age"], ["mood", "topic", "age"]])
def test_what_is_erased_covaries_with_no_number_and_the_others_still_do(model, points, names):
    erased = model.erase(points.x, names)
    for name, targets in {"mood": points.mood, "topic": np.eye(3)[points.topic], "age": points.age}.items():
        found = correlation(erased, targets)
        assert found < 1e-4 if name in names else found > 0.5


def test_the_parts_and_the_rest_add_up_to_the_input_after_saving(model, points, tmp_path):
    model.save_pretrained(tmp_path)
    parts, rest = PolarizedVAE.from_pretrained(tmp_path).split(points.x)
    assert list(parts) == ["mood", "topic", "age"]
    scale = points.x.std(0)
    assert np.abs((sum(parts.values()) + rest - points.x) / scale).max() < 1e-5
    assert np.abs((points.x - parts["mood"] - model.erase(points.x, "mood")) / scale).max() < 1e-5


def test_a_number_that_hardly_varies_is_erased_as_exactly_as_the_others(points):
    x = points.x * np.r_[1e-30, np.ones(11)]  # as three of MiniLM's
    eraser = fit_erasers(x, {"mood": Concept.of_classes(points.mood)}, 128)["mood"]
    erased = x - joint_part([eraser], x)
    assert correlation(erased, points.mood) < 1e-6
    assert erased[:, 0].std() <= x[:, 0].std()


def test_without_interactions_it_is_leace(points):
    settings = {"erasure.interactions": 0}
    model = train(vars(points), subspaces={"mood": "label:mood"}, settings=settings, **QUICK)
    centred = points.x - points.x.mean(0)
    shift = centred.T @ points.mood
    reader = np.linalg.solve(centred.T @ centred, shift)
    leace = points.x - np.outer(centred @ reader, shift) / (reader @ shift)
    assert np.abs((model.erase(points.x, "mood") - leace) / points.x.std(0)).max() < 0.02


def test_interactions_remove_a_label_that_shows_differently_in_each_context():
    rng = np.random.default_rng(0)
    mood, topic = rng.choice([-1, 1], (2, 1200))
    causes = np.c_[mood, 3 * topic, mood * topic]
    x = causes @ np.linalg.qr(rng.normal(size=(16, 3))).Q.T + rng.normal(0, 0.2, (1200, 16))
    left = {}
    for count in (0, 128):
        settings = {"erasure.interactions": count}
        model = train({"x": x, "mood": mood}, subspaces={"mood": "label:mood"}, settings=settings, **QUICK)
        erased = model.erase(x, "mood")
        left[count] = abs(np.mean(erased * (topic * mood)[:, None], 0)).max()
        assert correlation(erased, topic) > 0.95
    assert left[128] < left[0] / 2


@pytest.mark.parametrize("grade", [(), (5,)], ids=["pairs", "graded"])
def test_pairs_erase_the_directions_that_they_share_and_no_other(grade):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(800, 8))
    x[400:, :2] = x[:400, :2] + rng.normal(0, 0.1, (400, 2))
    place = {own.tobytes(): at for at, own in enumerate(x)}

    def pairs(examples):
        at = {place[own.tobytes()]: index for index, own in enumerate(examples)}
        alike = [(at[one], at[one + 400], *grade) for one in range(400) if {one, one + 400} <= at.keys()]
        return alike + [(one, one + 1, 0) for one in range(0, 200 * len(grade), 2) if one + 1 < len(at)]

    model = train(x, subspaces={"twin": SimpleNamespace(pairs=pairs)}, **QUICK)
    kept = model.erase(x, "twin").var(0) / x.var(0)
    assert kept[:2].max() < 0.05
    assert kept[2:].min() > 0.9


def test_a_linear_subspace_holds_its_label_and_not_the_others(points):
    def leaks(separate):
        settings = {"embeddings.separate": separate}
        subspaces = {"mood": "label:mood", "topic": "label:topic"}
        model = train(vars(points), recipe="embeddings", subspaces=subspaces, settings=settings, **QUICK)
        codes = model.encode(points.x)["mood"][:, :8]
        assert correlation(codes, points.mood) > 0.5
        return correlation(codes[points.mood == 0], np.eye(3)[points.topic[points.mood == 0]])

    assert leaks(True) < 0.2 < 0.5 < leaks(False)


def test_bad_requests_say_what_is_wrong(model, points):
    for x, name, message in [
        (points.x[:, :5], "mood", "has 5 numbers. Give vectors of 12"),
        (points.x[None], "mood", "has the shape"),
        (points.x, "mod", "Did you mean 'mood'"),
        (points.x, "rest", "It has no criterion"),
    ]:
        with pytest.raises(InputError, match=message):
            model.erase(x, name)


@pytest.mark.parametrize("name", ["vectors", "paper"])
def test_a_model_without_erasers_says_how_to_get_one(name):
    model = PolarizedVAE.from_pretrained(Path(__file__).parents[1] / "fixtures/models" / name)
    with pytest.raises(InputError, match="--recipe embeddings"):
        model.erase([], model.subspaces[0])


def test_a_run_on_vectors_that_began_without_erasers_goes_on_without():
    stored = json.loads((Path(__file__).parents[1] / "fixtures/models/vectors/config.json").read_text())
    config = resolve_config(data=DataProfile("vectors"))
    assert config.erasure
    assert not config.as_when_stored(stored).erasure


def test_the_command_writes_the_same_vectors_in_every_form(pvae, model, points):
    model.save_pretrained("m")
    np.save("x.npy", points.x[:3])
    command, erased = "erase --subspace mood --model m --input x.npy", model.erase(points.x[:3], "mood")
    np.testing.assert_allclose(np.loadtxt(pvae(command).splitlines()), erased, rtol=1e-6)
    pvae(f"{command} --out e.npy")
    np.testing.assert_array_equal(np.load("e.npy"), erased)
    assert "--overwrite" in pvae(f"{command} --out e.npy", status=2)
    pvae(f"{command} --out e.jsonl")
    rows = map(json.loads, Path("e.jsonl").read_text().splitlines())
    np.testing.assert_array_equal([row["erased"] for row in rows], erased)
