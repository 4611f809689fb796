"""The default model, with its real backbone."""

import json

import pytest

from polarized_vae import InputError, PolarizedVAE
from polarized_vae.cli import main
from polarized_vae.model.hub import DEFAULT
from polarized_vae.text.pretrained.check import BUNDLED


@pytest.fixture(scope="module")
def model():
    return PolarizedVAE.from_pretrained(device="cpu")


def test_it_fits_in_the_package(model):
    assert model.subspaces == ("semantics", "syntax")
    assert sum(file.stat().st_size for file in [*DEFAULT.iterdir(), BUNDLED]) <= 30e6


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        ("The dose is .5 mg for children.", [".5 mg"]),
        ("The agent sent {item_name} to [CUSTOMER] on Friday.", ["{item_name}", "[CUSTOMER]"]),
        ("The firm paid the supplier € 3 250.75 in March.", ["€ 3 250.75"]),
        ("If you need help, write to ana@example.org.", ["ana@example.org"]),
        ("How can I reset my password?", ["?"]),
    ],
)
def test_ordinary_sentences_are_rewritten_with_their_spans(model, text, spans):
    for candidate in model.paraphrase(text, count=3, min_confidence=0.5)[0]:
        assert candidate.reason is None
        assert [candidate.text.count(span) for span in spans] == [1] * len(spans)


def test_the_check_prefers_a_right_rewrite_and_withholds_a_wrong_one(model):
    source, check = "The parcel arrived late and the box was damaged.", model._medium.check
    outputs = [
        "The package arrived late, and the box was damaged.",
        "The parcel arrived late and damaged the box.",
    ]
    right, wrong = check.judge([(source, output) for output in outputs])
    assert right.cost < wrong.cost
    assert check.confidence(wrong.cost, 0) < check.threshold


def test_forms_by_name(model):
    texts = ["The committee approved the budget.", "The budget was approved by the committee."]
    passive, already = (own[0] for own in model.paraphrase(texts, form="passive"))
    assert (passive.text, already.reason) == (texts[1], "It has the passive form already.")
    assert model.paraphrase(texts[1], form="active")[0][0].text == texts[0]


def test_search_by_meaning_sees_negation(model):
    corpus = ["The shop is open today.", "The store isn't open today."]
    assert model.search("The shop is not open today.", corpus, subspace="semantics")[0][0].text == corpus[1]


def test_the_command_gives_a_status_and_counts_the_unchanged_once(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["paraphrase", "-n", "1", "--json", "We will send the invoice on Monday.", "Hello", "Thanks"])
    out, err = capsys.readouterr()
    first, *others = map(json.loads, out.splitlines())
    assert (first["status"], first["reason"]) == ("rewritten", None)
    assert 0.5 < first["candidates"][0]["confidence"] <= 1
    assert [(own["status"], own["output"]) for own in others] == [
        ("unchanged", "Hello"),
        ("unchanged", "Thanks"),
    ]
    assert err.count("Warning") == err.count("2 of 3 came back unchanged") == 1


def test_decoding_needs_the_text_and_keeps_its_meaning(model):
    text, other = "The committee approved the budget.", "The parcel was weighed by a clerk."
    own, both = model.encode(text), model.encode([text, other])
    assert model.decode(own | {"syntax": both["syntax"]}, words_from=text) == [
        text,
        "The budget was approved by the committee.",
    ]
    with pytest.raises(InputError, match="Pass words_from="):
        model.decode(own)
    with pytest.raises(InputError, match="Row 1 of 'semantics' is not the code of its text"):
        model.decode(both, words_from=text)
