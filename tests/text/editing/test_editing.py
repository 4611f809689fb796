from itertools import product

import numpy as np
import pytest
import torch

from polarized_vae.config import MemoryConfig, TextConfig
from polarized_vae.recipes import resolve_config
from polarized_vae.text.editing.decoder import EditDecoder
from polarized_vae.text.editing.markers import AttributeMarkers
from polarized_vae.text.editing.masked_source import MaskedSource
from polarized_vae.text.layers.pointer import WRITTEN
from polarized_vae.text.sequences import BOUNDARY
from polarized_vae.text.verbatim import Verbatim

MOODS = {"awful": 0, "not warm": 0, "not bad": 1, "lovely": 1, "warm": 1, "bad": 0}
ROWS = list(product(("soup", "tea", "room", "bed"), MOODS)) * 20
TEXTS = [f"the {thing} was {word} ." for thing, word in ROWS]
VOCABULARY = Verbatim.fit(TEXTS, TextConfig())


@pytest.fixture(scope="module")
def markers():
    found = AttributeMarkers(("cross", "glad"), len(VOCABULARY))
    found.fit(VOCABULARY.encode(TEXTS), np.array([MOODS[word] for _, word in ROWS]))
    return found


@pytest.mark.parametrize(
    ("text", "wanted", "objected"),
    [
        ("the tea was awful .", 1, ["awful"]),
        ("the tea was awful .", 0, []),
        ("the tea was lovely .", 0, ["lovely"]),
        ("the tea was not warm .", 1, ["not", "warm"]),
        ("the zebra was there .", 1, []),
    ],
)
def test_only_words_that_mark_another_label_count_against_it(markers, text, wanted, objected):
    (evidence,) = markers.against(VOCABULARY.encode([text]), np.array([wanted]))
    assert [word for word, own in zip(text.split(), evidence, strict=True) if own > 1] == objected


def test_evidence_is_the_smoothed_log_odds_less_a_standard_error(markers):
    # "awful" occurs 80 times in one class and never in the other, and the classes are equally large.
    (evidence,) = markers.supporting(VOCABULARY.encode(["awful"]))
    assert evidence[0] == pytest.approx(np.log(81 / 1) - np.sqrt(1 / 81 + 1 / 1), rel=1e-4)


def test_hidden_words_leave_one_gap():
    sources = VOCABULARY.encode(["the tea was not warm ."])
    masked = MaskedSource.of(sources, np.array([[0, 0, 0, 1, 1, 0]], bool))
    assert list(map(VOCABULARY.written, masked.ids[0, :-1])) == ["the", "tea", "was", "."]
    assert masked.gaps[0].tolist() == [False, False, False, True, False]
    assert masked.align(sources, sources).tolist() == [[0, 1, 2, WRITTEN, WRITTEN, 3]]


@pytest.mark.parametrize("reshaped", [False, True])
def test_training_never_shows_a_strong_marker(markers, reshaped):
    sources = VOCABULARY.encode([text for text in TEXTS if "awful" in text])
    memory, rng = MemoryConfig(add_words=0), np.random.default_rng(0)
    masked = MaskedSource.damaged(sources, markers.supporting(sources), memory, reshaped, rng)
    assert VOCABULARY.id_of("awful") not in masked.ids
    assert VOCABULARY.id_of("was") in masked.ids


@pytest.fixture
def decoder():
    torch.manual_seed(0)
    return EditDecoder(resolve_config("general"), len(VOCABULARY)).eval()


@torch.no_grad()
def test_the_training_loss_is_the_likelihood_of_decoding_step_by_step(decoder, monkeypatch):
    sources = VOCABULARY.encode(["the tea was not warm .", "bed", "the room was bad"])
    # A target that starts where its source does is taken to be that source, so these start later.
    targets = VOCABULARY.encode(
        ["a a a a a a a a a a a a", "the tea was lovely .", "the bed was awful .", "was the room bad"]
    )
    targets, codes = targets.select(np.arange(1, 4)), torch.randn(3, 72)
    masked = MaskedSource.of(sources, np.arange(6) == 3)
    monkeypatch.setattr(MaskedSource, "damaged", lambda *_: masked)
    copies, total = masked.align(sources, targets), 0.0
    for row in range(3):
        one = sources.select(np.array([row]))
        own = MaskedSource.of(one, np.arange(one.lengths[0]) == 3)
        state, token = decoder.start(codes[[row]], own, np.zeros((1, 0), np.int64)), BOUNDARY
        words = targets.ids[targets.starts[row] :][: targets.lengths[row]]
        pairs = zip(words, copies[row], strict=False)
        for wanted in [
            *(word if slot == WRITTEN else len(VOCABULARY) + slot for word, slot in pairs),
            BOUNDARY,
        ]:
            scores, state = decoder.step(torch.tensor([token]), state)
            total, token = total - scores[0, wanted].item(), wanted
    assert decoder(codes, targets, np.random.default_rng(0), sources).item() == pytest.approx(total / 3, 1e-4)


@torch.no_grad()
def test_no_word_is_copied_twice_and_a_barred_one_is_not_written(decoder):
    awful, first_slot = VOCABULARY.id_of("awful"), len(VOCABULARY)
    state = decoder.start(
        torch.randn(1, 72), MaskedSource.of(VOCABULARY.encode(["the tea"])), np.array([[awful]])
    )
    before, state = decoder.step(torch.tensor([BOUNDARY]), state)
    after, _ = decoder.step(torch.tensor([first_slot]), state)
    assert before[0, first_slot].exp() > 0 == after[0, first_slot].exp()
    assert before[0, awful].exp() == after[0, awful].exp() == 0
