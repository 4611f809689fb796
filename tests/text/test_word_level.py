"""What the models with a vocabulary of their own answer: `english`, the editor and the paper's."""

from pathlib import Path

import numpy as np
import pytest

from polarized_vae import Decoding, PolarizedVAE, train
from polarized_vae.config import TextConfig
from polarized_vae.text.placeholders import MaskedSentence, without_private_spans
from polarized_vae.text.sentence_requests import NONE_KEPT
from polarized_vae.text.vocabulary import Vocabulary

STORED = Path(__file__).parents[1] / "fixtures/models"
PASSIVE = "The parcel was weighed by a clerk."
SPANS = ["-5", ".5", "-$200", "https://a.example/x?y=1", "%s", "C++", "👨‍👩‍👧", "{user_name}", "1 200 kg"]


@pytest.fixture(scope="module")
def english():
    return PolarizedVAE.from_pretrained("english", device="cpu")


@pytest.mark.parametrize("decoding", [Decoding(), Decoding(rank=False), Decoding(beam=3)])
def test_a_span_is_moved_whole(english, decoding):
    outputs = english.transfer(
        [f"The boy typed {span}." for span in SPANS], syntax=PASSIVE, decoding=decoding
    )
    for span, output in zip(SPANS, outputs, strict=True):
        assert output.count(span) == 1 and "typed by" in output
        assert not decoding.ranks or output.index(span) < output.index("boy")


@pytest.mark.parametrize("name", ["paper", "strong", "general"])
def test_every_answer_keeps_its_spans_or_says_why_it_is_unchanged(name):
    model = PolarizedVAE.from_pretrained(STORED / name, device="cpu")
    texts, exemplar = [f"The dog chases {span} today." for span in SPANS], {model.subspaces[-1]: "It rains."}
    found = model.candidates(texts, count=3, **exemplar)
    others = zip(model.reconstruct(texts), model.transfer(texts, **exemplar), strict=True)
    for span, text, own, outputs in zip(SPANS, texts, found, others, strict=True):
        assert all(output.count(span) == 1 for output in (*outputs, *(each.text for each in own)))
        assert bool(own[0].reason) == (own[0].text == text)


@pytest.mark.parametrize(
    ("typed", "read", "output", "restored"),
    [
        ("It fell -5 now.", "It fell 70301 now.", "Now it fell 70301.", "Now it fell -5."),
        ("It fell -5 now.", "It fell 70301 now.", "Now it fell.", None),
        ("It fell 5 now.", "It fell 5 now.", "It fell 5 or 6.", None),
        ('Al said "go."', "Al said Zq", "So Al said Zq.", 'So Al said "go."'),
        ("It wasn’t hot.", "It wasn't hot.", "It isn't hot.", "It isn’t hot."),
        ("Al\u200e had cof\u00adfee.", "Al had coffee.", "Al has coffee.", "Al\u200e has cof\u00adfee."),
        ("茶是5元。", "茶是5元。", "汤是5元。", "汤是5元。"),
    ],
)
def test_a_sentence_is_masked_and_restored(typed, read, output, restored):
    masked = MaskedSentence(typed, hide=True)
    assert (masked.text, masked.restore(output), masked.restore(read)) == (read, restored, typed)


def test_a_vocabulary_learns_prose_and_small_numbers_only():
    text = 'Al (room 4711) said "pay $12 to al@b.example" for 3 days, code x7f or 12@example.com 🙂'
    assert (
        " ".join(without_private_spans(text).split())
        == 'Al (room ) said "pay $12 to " for 3 days, code or 🙂'
    )


def test_typography_changes_no_code(english):
    plain, typeset = "The cook's coffee wasn't hot.", "The\u200e cook’s cof\u00adfee wasn’t hot."
    for model in (english, *(PolarizedVAE.from_pretrained(STORED / name) for name in ("paper", "general"))):
        for first, second in model.encode([plain, typeset]).values():
            np.testing.assert_allclose(first, second, atol=1e-5)


@pytest.mark.parametrize("apostrophe", ["'", "’"])
def test_both_apostrophes_find_the_word_that_training_saw(apostrophe):
    vocabulary = Vocabulary.fit([f"it wasn{apostrophe}t"], TextConfig(min_count=1))
    assert (
        vocabulary.written(vocabulary.id_of("n't")) == vocabulary.written(vocabulary.id_of("n’t")) != "<unk>"
    )


def test_a_paragraph_is_rewritten_sentence_by_sentence(english):
    long = "La" + " la" * 100 + "."
    (output,) = english.transfer(f"# Notes\n\nThe boy pushed the girl. {long}\n" * 2, syntax=PASSIVE)
    assert output == f"# Notes\n\nThe girl was pushed by the boy. {long}\n" * 2


@pytest.mark.parametrize("text", ["# Notes", "-5", "la " * 101])
def test_a_text_that_cannot_be_rewritten_comes_back_with_a_reason(english, text):
    ((only,),) = english.paraphrase(text)
    assert only.text == text and only.reason


def test_a_text_without_a_candidate_leaves_its_batch_ranked(english):
    texts = ["The doctor did not see the patient.", "Al paid 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11 and 12 cents."]
    arguments = {"syntax": "Dogs bark.", "decoding": Decoding(max_words=9)}
    (ranked,), (none,) = english.candidates(texts, count=1, **arguments)
    assert (none.text, none.reason) == (texts[1], NONE_KEPT)
    assert english.transfer(texts, **arguments) == [ranked.text, texts[1]]
    assert english.transfer(texts[0], syntax="Dogs bark.", decoding=Decoding(max_words=9, rank=False)) != [
        ranked.text
    ]


def test_strength_acts_in_a_ranked_transfer(english):
    text = "The boy pushed the girl."
    outputs = [english.transfer(text, syntax=PASSIVE, strength=strength)[0] for strength in (0, 0.1, 1)]
    assert outputs == [text, text, "The girl was pushed by the boy."]
    assert english.transfer(text, semantics=PASSIVE, strength=0) == [text]


def test_the_papers_model_may_write_as_many_words_as_it_reads():
    model = PolarizedVAE.from_pretrained(STORED / "paper", device="cpu")
    model._network.decoder.output.bias.data[1] = -1e4  # it never ends a sentence
    model._network.decoder.output.bias.data[model._medium.codec.id_of("dog")] = 1e4
    text = "The dog chases the cat."
    (raw,) = model.reconstruct(text, decoding=Decoding(protect=False))
    assert len(raw.split()) == model.config.text.max_words == 100
    for decoding in (Decoding(), Decoding(beam=2), Decoding(temperature=1)):
        assert model.transfer(text, syntax=PASSIVE, decoding=decoding) == [text]


def test_moving_only_the_syntax_keeps_what_a_transfer_keeps(english):
    text = "The doctor did not see the patient."
    path = english.interpolate(text, PASSIVE, subspace="syntax")
    assert [path[0], path[-1]] == [text, *english.transfer(text, syntax=PASSIVE)]
    assert all("not" in step for step in (*path, english.blend(text, PASSIVE, {"syntax": 0.8})))
    assert [english.blend(PASSIVE, text, {"semantics": 1})] == path[-1:]


@pytest.mark.parametrize("kind", ["bag", "lstm"])
def test_a_new_model_tells_unknown_words_apart(kind, tmp_path):
    texts = [f"my {thing} is {'very ' * n}broken" for thing in ("car", "bed", "pen") for n in range(8)]
    settings = {"subspaces.size.encoder.kind": kind}
    quick = {"max_steps": 2, "verbose": False, "out": tmp_path}
    model = train(texts, recipe="paper", subspaces={"size": "length"}, settings=settings, **quick)
    vpn, wifi, car, bed = model.encode([f"my {word} is broken" for word in ("vpn", "wifi", "car", "bed")])[
        "size"
    ]
    assert np.linalg.norm(vpn - wifi) > 0.3 * np.linalg.norm(car - bed) > 0
    np.testing.assert_allclose(
        PolarizedVAE.from_pretrained(tmp_path).encode("My VPN is broken")["size"], [vpn], atol=1e-5
    )
