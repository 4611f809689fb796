import zlib
from itertools import product

import numpy as np
import pytest
import torch

from polarized_vae.evaluation import Unavailable
from polarized_vae.evaluation.metrics import fluency, language_model, meaning
from polarized_vae.proximity import Gaussian

NOUNS = ["dog", "cat", "farmer", "girl", "horse", "pilot", "goat", "baker", "clown", "sailor"]
VERBS = ["sees", "follows", "paints", "feeds", "calls", "draws"]
ENDINGS = [
    "",
    " in the garden",
    " while the rain falls on the roof",
    " because the old teacher who lives near the river has gone to the market in the town",
]


def noise(sentence, dim):
    return np.random.default_rng(zlib.crc32(sentence.encode())).normal(size=dim)


class StandIn:
    """A model that copies its input, and whose codes are given functions of a sentence."""

    def __init__(self, **coders):
        self.coders = coders
        self.subspaces = tuple(coders)

    def transfer(self, texts, *, syntax):
        return list(texts)

    def reconstruct(self, texts):
        return list(texts)

    def sample(self, count, *, decoding):
        return ["The dog sees a cat."] * count

    def posteriors(self, texts):
        means = {name: torch.tensor(np.array(list(map(code, texts)))) for name, code in self.coders.items()}
        return {name: Gaussian(mean, torch.zeros_like(mean)) for name, mean in means.items()}


@pytest.fixture(name="noise")
def noise_fixture():
    return noise


@pytest.fixture
def stand_in():
    return StandIn


@pytest.fixture(scope="session")
def sentences():
    every = [
        f"The {a} {verb} a {b}{end}." for a, verb, b, end in product(NOUNS, VERBS, NOUNS, ENDINGS) if a != b
    ]
    return [every[index] for index in np.random.default_rng(0).permutation(len(every))]


@pytest.fixture
def write_pairs(tmp_path):
    def write(*columns):
        header = ("text", "syntax", "reference")[: len(columns)]
        path = tmp_path / "pairs.tsv"
        path.write_text(
            "".join("\t".join(row) + "\n" for row in [header, *zip(*columns, strict=True)]), "utf-8"
        )
        return path

    return write


def skip_unless(*needs):
    try:
        for need in needs:
            need()
    except Unavailable as reason:
        pytest.skip(str(reason))


@pytest.fixture
def lmplz():
    skip_unless(language_model.require_kenlm)


@pytest.fixture(scope="session")
def guard_models():
    skip_unless(lambda: fluency.perplexities(["Hello."]), lambda: meaning.embeddings(["Hello."]))
