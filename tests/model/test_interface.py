import subprocess
import sys

import pytest
import torch
from torch import nn

from polarized_vae import Decoding, PolarizedVAE
from polarized_vae.model.request import Request
from polarized_vae.model.weights import load_weights, stored_weights
from polarized_vae.syntax.parser import Parser
from polarized_vae.text.copying.medium import CopyingMedium


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [("model", ["numba", "polarized_vae.syntax", "polarized_vae.text"]), ("candidate", ["torch", "numba"])],
)
def test_importing_the_core_loads_no_medium(module, unwanted):
    code = f"import sys, polarized_vae.{module}; print(*(name for name in {unwanted} if name in sys.modules))"
    assert not subprocess.check_output([sys.executable, "-c", code]).strip()


def test_a_medium_gets_the_request_unread_and_its_answer_is_returned(monkeypatch):
    for method in ("transfer", "candidates", "paraphrase", "interpolate"):
        monkeypatch.setattr(CopyingMedium, method, lambda self, network, request: [request])
    model, long, usual = PolarizedVAE.from_pretrained("english", device="cpu"), "la " * 500, Decoding()
    assert model.reconstruct(long) == [Request([long], usual)]
    assert model.candidates(long, syntax="", count=3, strength=2) == [
        Request([long], usual, {"syntax": [""]}, strength=2, count=3)
    ]
    assert model.paraphrase([long], template="(S)") == [Request([long], usual, count=5, template="(S)")]
    assert model.blend(long, "", {"syntax": 0.5}) == Request([long, ""], usual, shares={"syntax": [0.5]})


def test_a_request_parses_each_sentence_once(monkeypatch):
    parsed, parse = [], Parser.parse
    monkeypatch.setattr(Parser, "parse", lambda self, texts: parsed.extend(texts) or parse(self, texts))
    texts, exemplar = ["A dog chases a cat.", "A girl reads a book."], "The ball is kicked by a boy."
    PolarizedVAE.from_pretrained("english", device="cpu").transfer(texts, syntax=exemplar)
    assert {*texts, exemplar} < set(parsed)
    assert len(parsed) == len(set(parsed))


def test_frozen_weights_are_not_stored_and_shared_ones_are_stored_once():
    def build():
        shared = nn.Linear(2, 2, bias=False)
        return nn.Sequential(nn.Linear(2, 2).requires_grad_(False), shared, shared)

    first, second = build(), build()
    assert list(stored_weights(first)) == ["1.weight"]
    load_weights(second, stored_weights(first))
    assert torch.equal(first[2].weight, second[2].weight)
    with pytest.raises(RuntimeError, match=r"1\.weight"):
        load_weights(second, {})
