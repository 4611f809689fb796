from collections import Counter
from itertools import product
from typing import NamedTuple

import pytest
import torch

from polarized_vae.config import DecoderConfig, Decoding
from polarized_vae.text.decoding import generate
from polarized_vae.text.plain.decoder import LSTMDecoder
from polarized_vae.text.sequences import BOUNDARY, UNKNOWN

pytestmark = pytest.mark.usefixtures("no_gradients")


@pytest.fixture
def no_gradients():
    with torch.no_grad():
        yield


def random_decoder(words):
    torch.manual_seed(0)
    decoder = LSTMDecoder(DecoderConfig(embedding_size=8, hidden_size=8), 4, words).eval()
    decoder.output.weight *= 12
    decoder.embedding.weight *= 6
    return decoder, torch.randn(40, 4)


def decode(decoder, codes, max_words=6, **method):
    return generate(
        decoder, decoder.start(codes), Decoding(**method), max_words, torch.Generator().manual_seed(0)
    )


@pytest.mark.parametrize("beam", [1, 3])
def test_a_batch_gives_what_each_code_gives_alone(beam):
    decoder, codes = random_decoder(6)
    together = decode(decoder, codes, beam=beam)
    assert len(set(map(len, together))) > 2  # so sentences really did leave the batch
    assert together == [decode(decoder, code[None], beam=beam)[0] for code in codes]


def test_a_beam_wide_enough_for_every_sentence_finds_the_best():
    decoder, codes = random_decoder(4)

    def score(code, ids):
        state, total = decoder.start(code[None]), 0
        for word, target in zip([BOUNDARY, *ids], [*ids, BOUNDARY][:4], strict=False):
            logits, state = decoder.step(torch.tensor([word]), state)
            total += logits.log_softmax(1)[0, target]
        return total / (len(ids) + 1)

    candidates = [list(ids) for length in range(1, 5) for ids in product([2, 3], repeat=length)]
    best = [max(candidates, key=lambda ids: score(code, ids)) for code in codes[:10]]
    assert decode(decoder, codes[:10], max_words=3, beam=32) == best


class Rows(NamedTuple):
    code: torch.Tensor


class FixedChances:
    def __init__(self, chances):
        self.logits = torch.tensor(chances).log()

    def start(self, codes):
        return Rows(codes)

    def step(self, words, state):
        return self.logits.repeat(len(words), 1), state


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ({"temperature": 1}, [0.6, 0.3, 0.1]),
        ({"temperature": 0.5}, [36 / 46, 9 / 46, 1 / 46]),
        ({"temperature": 1, "top_p": 0.8}, [2 / 3, 1 / 3, 0]),
        ({}, [1, 0, 0]),
    ],
)
def test_words_are_drawn_with_the_right_chances(method, expected):
    firsts = Counter(
        ids[0] for ids in decode(FixedChances([0, 0, 0.6, 0.3, 0.1]), torch.zeros(4000, 1), 1, **method)
    )
    assert [firsts[word] / 4000 for word in (2, 3, 4)] == pytest.approx(expected, abs=0.025)


@pytest.mark.parametrize("method", [{}, {"beam": 2}, {"temperature": 1}])
def test_no_output_is_empty_or_holds_the_unknown_word(method):
    for ids in decode(FixedChances([0.6, 0.3, 0.1]), torch.zeros(20, 1), **method):
        assert ids
        assert UNKNOWN not in ids
