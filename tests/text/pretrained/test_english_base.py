"""The default model, with its real backbone."""

import json

import pytest
import torch

from polarized_vae import Decoding, InputError, PolarizedVAE
from polarized_vae.cli import main
from polarized_vae.model.hub import DEFAULT
from polarized_vae.text.pretrained.check import BUNDLED
from polarized_vae.text.pretrained.edits import share_changed, words
from polarized_vae.text.pretrained.generation import Job, generate
from polarized_vae.text.pretrained.likelihood import token_surprises
from polarized_vae.text.pretrained.proposals import Attempt, _opened_like, propose
from polarized_vae.text.pretrained.sentences import token_ids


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
    assert check.confidence(wrong.evidence(0)) < check.threshold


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


def test_an_exemplar_needs_more_confidence_than_a_paraphrase_unless_one_is_asked_for(model):
    text = "The committee approved the budget."  # as its own exemplar, it has no nearer rewrite
    default, asked = (model.candidates(text, syntax=text, min_confidence=own)[0][0] for own in (None, 0.5))
    assert default.reason.endswith("confidence 0.91.")
    assert asked.reason.endswith("confidence 0.5.")


def test_a_form_has_its_own_least_confidence(model):
    assert model.paraphrase("Thank you so much!", form="cleft")[0][0].reason.endswith("confidence 0.75.")


@pytest.mark.parametrize(
    ("form", "text", "wanted"),
    [
        ("cleft", "Jorge has the key to the storeroom.", "It is Jorge who has the key to the storeroom."),
        ("shorter", "As far as the battery is concerned, it lasts two days.", "The battery lasts two days."),
        ("longer", "He probably missed the train.", "It is likely that he missed the train."),
    ],
)
def test_a_right_form_is_shown_although_the_check_alone_doubts_it(model, form, text, wanted):
    found = {own.text: own for own in model.paraphrase(text, form=form, count=3)[0]}
    assert model._medium.check.confidence(found[wanted].scores) < found[wanted].confidence


def test_every_output_of_a_beam_may_be_a_proposal(model):
    asked = model._network.decoder, ["We need more chairs."], [[Attempt("longer")]], Decoding(beam=4)
    (best,), (every,) = propose(*asked), propose(*asked, kept=4)
    assert (len(every), every[:1]) == (4, best)


@pytest.mark.parametrize(("rank", "word"), [(0, "ticket"), (1, "purchase")])
def test_an_attempt_replaces_one_word_by_its_rarity(model, rank, word):
    text, attempt = "We need to purchase a ticket.", Attempt("reworded", replaced=rank)
    ((found,),) = propose(model._network.decoder, [text], [[attempt]])
    assert {"purchase", "ticket"} - set(words(found.text)) == {word}


def test_given_outputs_surprise_as_much_as_when_they_were_written(model):
    decoder, texts = model._network.decoder, ["We need more chairs.", "The lift on the left is broken again."]
    sources, style = token_ids(decoder.tokenizer, texts), decoder.places.detach()[[-1, -1]]
    written = generate(decoder, list(map(Job, sources, style)))
    outputs = [(*ids, decoder.end) for ids in token_ids(decoder.tokenizer, [own.text for own in written])]
    with torch.no_grad():
        prompt = decoder.prompt(torch.zeros(2, decoder.meaning_size), style, decoder.remember(sources))
    found = token_surprises(decoder, prompt, outputs)
    assert list(map(len, found)) == list(map(len, outputs))
    assert list(map(sum, found)) == pytest.approx([sum(own.surprises) for own in written], abs=0.05)


def test_a_call_for_many_paraphrases_finds_more_than_the_search_for_a_few(model):
    texts = ["define qat for me", "will the bistro take reservations", "how long to replace a credit card"]
    found = model.paraphrase(texts, count=8, min_confidence=0.1)
    assert sum(map(len, found)) > 5 * len(texts)


@pytest.mark.parametrize(
    ("form", "text", "sign"),
    [
        ("shorter", "In order to get a refund, you will need to get in touch with the seller.", -1),
        ("longer", "I can't find the hotel's address.", 1),
    ],
)
def test_a_change_of_length_is_a_clear_one(model, form, text, sign):
    (found,) = model.paraphrase(text, form=form, count=3, min_confidence=0.2)
    for own in found:
        assert own.reason is None
        assert sign * (len(words(own.text)) / len(words(text)) - 1) >= 0.15
        assert share_changed(text, own.text) >= 0.2


def test_one_word_is_no_change_of_length(model):
    rewrites = ["The coat does fit.", "The coat is a good fit."]
    assert model._medium.rewriter(model._network).detector("longer").taken("The coat fits.", rewrites) == [
        False,
        True,
    ]


def test_a_form_is_found_although_its_code_alone_leaves_doubt(model):
    text = "A local charity runs the café at the back of the library."
    assert (
        "is run by a local charity" in model.paraphrase(text, form="passive", min_confidence=0.2)[0][0].text
    )


@pytest.mark.parametrize("form", [None, "longer"])
def test_a_question_is_not_left_half_indirect(model, form):
    (found,) = model.paraphrase("where do i find the spare key for the shed", form=form, min_confidence=0.5)
    assert found[0].reason is None
    assert not [own.text for own in found if "me where do i" in own.text or own.text.startswith("where i")]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [("How far is the beach?", "the beach is?"), ("Which size do you need?", "size you need?")],
)
def test_a_longer_question_has_the_order_of_an_indirect_one(model, text, wanted):
    assert model.paraphrase(text, form="longer", count=1)[0][0].text.endswith(wanted)


def test_a_passive_is_not_called_active(model):
    texts = ["The theory has since been abandoned by most linguists.", "Most linguists like the theory."]
    passive, active = (own[0] for own in model.paraphrase(texts, form="active", min_confidence=0.2))
    assert passive.text.startswith("Most linguists have")
    assert active.reason == "It has the active form already."


@pytest.mark.parametrize(
    ("source", "output", "expected"),
    [
        ("It was blocked by regulators.", "regulators blocked it.", "Regulators blocked it."),
        ("it was blocked by regulators", "regulators blocked it", "regulators blocked it"),
        ("It was sold by eBay.", "eBay sold it.", "eBay sold it."),
    ],
)
def test_a_plain_word_at_the_front_takes_the_capital(source, output, expected):
    assert _opened_like(source, output) == expected


def test_a_sample_that_reaches_the_length_limit_says_so(model, monkeypatch):
    monkeypatch.setattr("polarized_vae.text.pretrained.generation._ALONE_TOKENS", 2)
    assert all(text.endswith(" …") for text in model.sample(3))
