import io
import json
from base64 import b64decode

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from polarized_vae.web import limits

TEXT, PASSIVE = "The goalkeeper caught the ball.", "The parcel was weighed by a clerk."
JSON = {"Content-Type": "application/json"}


def test_transfer_answers_with_outputs_alone(english):
    answer = english.post("transfer", texts=[TEXT, " "], take={"syntax": [PASSIVE]})
    assert answer == {"outputs": ["The ball was caught by the goalkeeper.", ""]}


def test_paraphrase_takes_a_count_and_a_template(english):
    answer = english.post("paraphrase", texts=["Dogs chase cats."], count=2)
    best, second = (each["text"] for each in answer["candidates"][0])
    assert answer["outputs"] == [best] != [second]
    refused = english.client.post("/api/paraphrase", json={"texts": [TEXT], "template": "(S"})
    assert "Broken template" in refused.json()["detail"]


def test_each_route_gives_what_the_library_gives(reviews):
    model, post, (first, *_, last) = reviews.model, reviews.post, reviews.examples
    steered = {"to": {"mood": ["cross", None], "größe": 7}, "strength": 1.5}
    assert post("transfer", texts=[first, last], **steered)["outputs"] == model.transfer(
        [first, last], **steered
    )
    assert post("encode", texts=[first], subspaces=["mood"])["codes"] == {
        "mood": model.encode(first)["mood"].tolist()
    }
    assert post("predict", texts=[first, ""])["values"] == model.predict([first, ""])
    walk = {"steps": 3, "subspace": "gist"}
    assert post("interpolate", start=first, end=last, **walk)["outputs"] == model.interpolate(
        first, last, **walk
    )
    assert post("blend", start=first, end=last, shares={"gist": 1})["output"] == model.blend(
        first, last, {"gist": 1}
    )
    (hits,) = model.search(last, reviews.examples, subspace="gist", count=3)
    assert post("search", texts=[last], subspace="gist", count=3)["neighbours"] == [
        [hit._asdict() for hit in hits]
    ]


def test_candidates_are_marked_against_the_text_that_gives_the_words(reviews):
    first, *_, last = reviews.examples
    found = reviews.post("transfer", texts=[first, first], take={"gist": last}, count=2)["candidates"]
    assert {"".join(piece for piece, _ in each["marks"]["source"]) for own in found for each in own} == {last}


def test_larger_data_opens_with_plain_texts_that_differ(explore, reviews):
    odd = [f"the word{number} was good at noon" for number in range(40)]
    opening = (
        explore(reviews.model, odd[:20] + reviews.examples + odd[20:])
        .client.get("/api/model")
        .json()["opening"]
    )
    assert opening["text"] in reviews.examples
    moods = reviews.model.predict([opening["text"], opening["other"]])[opening["subspace"]]
    assert moods[0] != moods[1] == opening["value"]


def test_a_sample_keeps_its_positions_in_the_data(explore, reviews):
    sampled = explore(reviews.model, ["word " * 1000, *reviews.examples], most=10)
    data = sampled.client.get("/api/data").json()
    assert (data["total"], data["searched"]) == (97, 10)
    assert list(data["left_out"].values()) == [1]
    (hits,) = sampled.post("search", texts=["the tea was bad"], subspace="gist", count=50)["neighbours"]
    assert sorted(hit["position"] for hit in hits) == data["positions"]
    assert all(hit["text"] == sampled.examples[hit["position"]] for hit in hits)


@pytest.mark.parametrize(
    ("route", "body", "cause"),
    [
        ("transfer", {"texts": "one"}, "texts: Input should be a valid list"),
        ("transfer", {"texts": [None]}, "texts.0: Give a string"),
        ("transfer", {"texts": [3]}, "takes a string"),
        ("transfer", {"texts": ["a"], "takes": {}}, "takes: Extra inputs"),
        ("transfer", {"texts": ["a"], "take": {"moods": ["b"]}}, "Did you mean 'mood'?"),
        ("transfer", {"texts": ["a"], "take": {"strength": ["b"]}}, "Unknown subspace"),
        ("transfer", {"texts": ["a"], "take": {"mood": ["b", "c"]}}, "2 exemplars"),
        ("transfer", {"texts": ["a"], "to": {"mood": "sad"}}, "glad"),
        ("transfer", {"texts": ["a"], "to": {"größe": float("nan")}}, "to.größe"),
        ("transfer", {"texts": ["a"], "strength": float("inf")}, "strength"),
        ("transfer", {"texts": ["a\ud800"]}, "not valid Unicode"),
        ("transfer", {"texts": ["a"] * (limits.MAX_BATCH + 1)}, "at most 256"),
        ("transfer", {"texts": ["a" * (limits.MAX_CHARACTERS + 1)]}, "limit is 2,000"),
        ("transfer", {"texts": ["a"], "count": limits.MAX_CANDIDATES + 1}, "count"),
        ("transfer", {"texts": ["a"] * 30, "take": {"mood": ["b " * 50]}, "count": 2}, "3,000 words"),
        ("transfer", {"texts": ["a" * 2**20]}, "1,048,576 bytes"),
        ("paraphrase", {"texts": ["a"]}, "no bank"),
        ("transfer", {"texts": ["a"], "keep": ["a"]}, "no option keep"),
        ("parse", {"texts": ["a"]}, "no parser"),
        ("search", {"texts": ["a"], "subspace": "\udfff"}, "subspace"),
        ("interpolate", {"start": "a", "end": "b", "steps": limits.MAX_STEPS + 1}, "steps"),
        ("blend", {"start": "a", "end": "b", "shares": {"mood": 2}}, "shares.mood"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_bad_input_is_refused_with_its_cause(reviews, route, body, cause):
    refused = reviews.client.post(f"/api/{route}", content=json.dumps(body), headers=JSON)
    assert refused.status_code in (413, 422)
    assert cause in refused.json()["detail"]


_NAMES = st.sampled_from(["gist", "mood", "größe", "\ud800"])
_WORDS = st.sampled_from(
    ["the tea was bad", "glad", "", "\x00", "\u200b", "\x1c", "\udc00", "nan"]
) | st.text(max_size=5)
_VALUES = _WORDS | st.none() | st.floats() | st.sampled_from([-1, 3, 10**400, True, [], {}])
_FIELDS = {
    "texts": st.lists(_WORDS, max_size=2),
    "take": st.dictionaries(_NAMES, st.lists(_WORDS, max_size=2), max_size=1),
    "to": st.dictionaries(_NAMES, _VALUES | st.lists(_VALUES, max_size=2), max_size=1),
    "shares": st.dictionaries(_NAMES, st.floats(0, 1), max_size=1),
    "subspaces": st.lists(_NAMES, max_size=2),
    "subspace": _NAMES,
    "count": st.integers(0, 2),
    "start": _WORDS,
    "end": _WORDS,
}


@pytest.fixture(scope="module")
def bodies(reviews):
    """The schema of each route's body, from the OpenAPI document."""
    document = reviews.client.get("/openapi.json").json()
    named = {
        path: each["post"]["requestBody"]["content"]
        for path, each in document["paths"].items()
        if "post" in each
    }
    schemas = document["components"]["schemas"]
    return {
        path: schemas[body["application/json"]["schema"]["$ref"].split("/")[-1]]
        for path, body in named.items()
    }


@settings(max_examples=100)
@given(st.data())
def test_no_input_gives_a_server_error(reviews, bodies, data):
    path = data.draw(st.sampled_from(sorted(bodies)))
    fields = {name: _FIELDS.get(name, _VALUES) for name in bodies[path]["properties"]}
    required = {name: fields.pop(name) for name in bodies[path]["required"]}
    body = json.dumps(data.draw(st.fixed_dictionaries(required, optional=fields)))
    assert reviews.client.post(path, content=body, headers=JSON).status_code in (200, 422)


def test_arrays_are_named_by_position_and_never_by_path(arrays):
    path = arrays.examples[0]
    for route, body in (
        ("transfer", {"examples": [path]}),
        ("transfer", {"examples": [0], "take": {"kind": [path]}}),
        ("encode", {"examples": [path]}),
        ("predict", {"examples": [path]}),
        ("search", {"examples": [path], "subspace": "kind"}),
        ("interpolate", {"start": 0, "end": path}),
        ("blend", {"start": path, "end": 0, "shares": {}}),
        ("encode", {"examples": [-1]}),
        ("encode", {"examples": [24]}),
    ):
        refused = arrays.client.post(f"/api/{route}", json=body)
        assert refused.status_code == 422
        assert "position" in refused.json()["detail"]
    assert "/" not in arrays.client.get("/api/data").text


def _opened(output):
    if isinstance(output, list):
        return np.array(output)
    kind, content = output.split(";base64,")
    file = io.BytesIO(b64decode(content))
    return (
        np.asarray(Image.open(file, formats=["PNG"])) if kind == "data:image/png" else soundfile.read(file)[0]
    )


def test_arrays_come_back_as_files_that_a_browser_opens(arrays):
    (output,) = arrays.post("transfer", examples=[0], take={"kind": [1]})["outputs"]
    (expected,) = arrays.model.transfer(arrays.examples[:1], kind=arrays.examples[1:2])
    np.testing.assert_allclose(_opened(output), expected, atol=1e-4)
    read = {"images": Image.open, "audio": lambda path: soundfile.read(path)[0], "vectors": np.load}
    shown = arrays.client.get("/api/data/5/content").json()["output"]
    np.testing.assert_allclose(_opened(shown), read[arrays.model.medium](arrays.examples[5]), atol=1e-4)
