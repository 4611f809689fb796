from itertools import product
from typing import NamedTuple

import httpx
import numpy as np
import pytest
import soundfile
from PIL import Image

from polarized_vae import PolarizedVAE, train
from polarized_vae.data import corpus_from
from polarized_vae.web.app import explorer_app
from polarized_vae.web.explorer import Explorer
from polarized_vae.web.gallery import Gallery
from polarized_vae.web.stock import SENTENCES

QUICK = {"device": "cpu", "verbose": False}


class Served(NamedTuple):
    model: PolarizedVAE
    examples: list[str]
    address: str
    client: httpx.Client

    def post(self, route, **body):
        answer = self.client.post(f"/api/{route}", json=body)
        assert answer.status_code == 200, answer.text
        return answer.json()


@pytest.fixture(scope="session")
def explore(serve):
    def start(model, data, most=10_000, token=None):
        corpus = corpus_from(data)
        explorer = Explorer(model, "test", Gallery(model, corpus, "the test", most))
        address = serve(explorer_app(explorer, token=token))
        return Served(
            model, corpus.examples, address, httpx.Client(base_url=address, timeout=120, trust_env=False)
        )

    return start


@pytest.fixture(scope="session")
def english(explore):
    return explore(PolarizedVAE.from_pretrained("english", device="cpu"), SENTENCES)


@pytest.fixture(scope="session")
def reviews_run(tmp_path_factory):
    """A model with three subspaces, of which two have values, and the file that it was trained on."""
    folder = tmp_path_factory.mktemp("reviews")
    moods = {"good": "glad", "lovely": "glad", "bad": "cross", "awful": "cross"}
    things, ends = (
        ("soup", "bread", "room", "tea", "view", "bed"),
        ("", " today", " at noon", " all the time"),
    )
    rows = [f"the {thing} was {word}{end},{moods[word]}" for thing, word, end in product(things, moods, ends)]
    (folder / "reviews.csv").write_text("\n".join(["text,mood", *rows]))
    subspaces = {"gist": "overlap", "mood": "label:mood", "größe": "length"}
    narrow = {"decoder.hidden_size": 32, "decoder.max_words": 12, "training.learning_rate": 0.02}
    train(
        folder / "reviews.csv",
        subspaces=subspaces,
        settings=narrow,
        max_steps=60,
        out=folder / "model",
        **QUICK,
    )
    return folder


@pytest.fixture(scope="session")
def reviews(explore, reviews_run):
    return explore(
        PolarizedVAE.from_pretrained(reviews_run / "model", device="cpu"), reviews_run / "reviews.csv"
    )


def _picture(path, pitch, noise):
    Image.fromarray((noise.reshape(-1, 8)[:8] * 50 + 60 * pitch).astype(np.uint8)).save(path)


def _sound(path, pitch, noise):
    soundfile.write(path, 0.3 * np.sin(np.arange(800) * (pitch + 1) / 5) + 0.05 * noise, 8000)


def _vector(path, pitch, noise):
    np.save(path, noise[:6] + pitch)


@pytest.fixture(scope="session", params=["images", "audio", "vectors"])
def arrays(request, explore, tmp_path_factory):
    suffix, write = {"images": ("tiff", _picture), "audio": ("flac", _sound), "vectors": ("npy", _vector)}[
        request.param
    ]
    folder, rng = tmp_path_factory.mktemp(request.param), np.random.default_rng(0)
    for number in range(24):
        write(folder / f"{number}.{suffix}", number % 3, rng.random(800))
    (folder / "all.csv").write_text("path,kind\n" + "".join(f"{n}.{suffix},k{n % 3}\n" for n in range(24)))
    model = train(folder / "all.csv", subspaces={"rest": "none", "kind": "label:kind"}, max_steps=4, **QUICK)
    return explore(model, folder / "all.csv")
