import pickle
import shutil

import huggingface_hub
import numpy as np
import pytest
import torch
from huggingface_hub.errors import EntryNotFoundError, LocalEntryNotFoundError
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer

from polarized_vae import Decoding, InputError, PolarizedVAE, train
from polarized_vae.recipes import DataProfile, resolve_config
from polarized_vae.text.pretrained.attributes import confidence, editor
from polarized_vae.text.pretrained.attributes.changes import word_scores
from polarized_vae.text.pretrained.attributes.clauses import clauses_of
from polarized_vae.text.pretrained.attributes.drafts import Source
from polarized_vae.text.pretrained.attributes.entailment import Entailment
from polarized_vae.text.pretrained.attributes.fluency import misfits
from polarized_vae.text.pretrained.attributes.markers import Markers
from polarized_vae.text.pretrained.sentences import tokenizer_of
from tests.text.pretrained.conftest import ROWS, SUBSPACES

TEXT, CALLED = "The nurse helped the child.", "The nurse called the child."


@pytest.fixture(autouse=True)
def _any_confidence(monkeypatch):
    """The confidence was fitted to a real backbone, and a tiny one seldom reaches it."""
    monkeypatch.setattr(editor, "LEAST_CONFIDENCE", 0.0)


@pytest.fixture(scope="module")
def folder(train_editor, tiny_bart, tmp_path_factory):
    train_editor(tiny_bart, max_steps=150, out=(folder := tmp_path_factory.mktemp("editor")))
    return folder


@pytest.fixture(scope="module")
def model(folder):
    return PolarizedVAE.from_pretrained(folder, device="cpu")


@pytest.mark.parametrize(
    "decoding", [Decoding(), Decoding(rank=False), Decoding(beam=3), Decoding(temperature=0.2, seed=0)]
)
def test_a_value_changes_the_word_that_marks_it_and_no_other(model, decoding):
    found = model.transfer(
        [TEXT, TEXT, ""], to={"action": ["called", "watched", "called"]}, decoding=decoding
    )
    assert found == [CALLED, "The nurse watched the child.", ""]


def test_the_value_or_the_words_may_come_from_an_exemplar(model):
    assert model.transfer(TEXT, action="The cook called the guest.") == [CALLED]
    assert model.transfer("The cook called the guest.", content=TEXT) == [CALLED]


def test_decoding_with_another_texts_code_is_the_transfer_from_it(model):
    text, other, (source, name) = ROWS[0]["text"], ROWS[-1]["text"], model.subspaces[:2]
    assert source == model.config.source
    codes = model.encode(text) | model.encode(other, subspaces=name)
    assert model.decode(codes, words_from=text) == model.transfer(text, **{name: other}) != [text]


def test_candidates_are_ranked_and_say_what_changed(model):
    (found,) = model.candidates(TEXT, to={"action": "called"}, count=3, min_confidence=0.0)
    assert (found[0].text, found[0].dropped, found[0].added) == (CALLED, ["helped"], ["called"])
    assert (
        found[0].confidence > found[1].confidence
        and found[0].scores.keys() == confidence.IN_GAPS.costs.keys()
    )
    assert len({own.text for own in found}) == 3 and found[0].score > found[1].score >= found[2].score


def test_a_paragraph_keeps_its_marks_and_the_sentences_that_have_the_value(model):
    text = f"# Night shift\n\n- {TEXT} The cook called the driver.\n\n```\n{TEXT}\n```\n"
    assert model.transfer(text, to={"action": "called"}) == [text.replace(TEXT, CALLED, 1)]


def test_a_sentence_in_capitals_is_edited_in_capitals(model):
    assert model.transfer(TEXT.upper(), to={"action": "called"}) == [CALLED.upper()]


@pytest.mark.parametrize(
    ("text", "keep", "kept"),
    [
        (TEXT, "helped", "helped"),
        ('The nurse "helped" the child.', None, '"helped"'),
        ("The nurse helped 12 at https://example.org/helped the child.", None, "https://example.org/helped"),
    ],
)
def test_spans_and_kept_phrases_are_in_every_candidate(model, text, keep, kept):
    (found,) = model.candidates(text, to={"action": "called"}, keep=keep, min_confidence=0.0, count=20)
    assert found and all(kept in own.text for own in found)


@pytest.mark.parametrize(
    ("text", "asked", "reason"),
    [
        (TEXT, {"to": {"action": "helped"}}, editor.ALREADY),
        (TEXT, {"to": {"action": "called"}, "strength": 0}, editor.ALREADY),
        (TEXT, {"to": {"action": ""}}, editor.NOT_ASKED),
        (TEXT, {"to": {"action": "called"}, "keep": TEXT[:-1]}, editor.NO_WORD),
        (TEXT, {"to": {"action": "called"}, "min_confidence": 1.0}, "No edit reaches the confidence 1."),
        ("Le colis est arrivé en retard et la boîte était abîmée.", {"to": {"action": "called"}}, "English"),
        ("the cook " * 600, {"to": {"action": "called"}}, "longer than"),
    ],
    ids=range(7),
)
def test_what_cannot_be_edited_comes_back_with_the_reason(model, text, asked, reason):
    ((found,),) = model.candidates(text, **asked)
    assert found.text == text and reason in found.reason


def test_an_exemplar_may_be_longer_than_the_backbone_has_positions(model):
    assert model.transfer(TEXT, action="The cook called the guest. " * 200)[0].startswith("The nurse")


def test_it_predicts_samples_interpolates_and_survives_pickling(model):
    assert model.predict([TEXT, CALLED]) == {"action": ["helped", "called"]}
    assert model.reconstruct([TEXT]) == [TEXT]
    assert len(model.sample(2, decoding=Decoding(seed=0))) == 2
    assert model.interpolate(TEXT, "The cook called the guest.", steps=2, subspace="action") == [TEXT, CALLED]
    assert pickle.loads(pickle.dumps(model)).transfer(TEXT, to={"action": "called"}) == [CALLED]


def test_paraphrasing_and_a_bad_confidence_are_refused(model):
    with pytest.raises(InputError, match="does not paraphrase"):
        model.paraphrase(TEXT)
    with pytest.raises(InputError, match="Give 0 to 1"):
        model.transfer(TEXT, to={"action": "called"}, min_confidence=2)


def test_fine_tuning_takes_other_labels(folder):
    rows = [row | {"action": "called" if row["action"] == "called" else "other"} for row in ROWS]
    tuned = train(rows[2:], dev=rows[:2], init=folder, max_steps=1, verbose=False)
    assert tuned.predict([TEXT, CALLED]) == {"action": ["other", "called"]}


def test_t5_trains_with_numbers_and_other_criteria(train_editor, tiny_t5):
    found = train_editor(tiny_t5, ["content=overlap", "stars=value:stars"])
    assert found.values == {"stars": (3.0, 5.0)}
    wanted = 8 - found.predict(TEXT)["stars"][0]
    assert found.transfer(TEXT, to={"stars": wanted}, min_confidence=0.0) != [TEXT]


def test_a_fine_tuned_bart_may_rename_its_embeddings_and_lack_the_masks(train_editor, tiny_bart, tmp_path):
    folder = shutil.copytree(tiny_bart, tmp_path / "tuned")
    weights = {name: own.clone() for name, own in load_file(folder / "model.safetensors").items()}
    table = weights["decoder.embed_tokens.weight"] = weights.pop("shared.weight")
    save_file(weights, folder / "model.safetensors", {"format": "pt"})
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    spare = [f"<spare{at}>" for at in range(len(table) - tokenizer.get_vocab_size())]
    tokenizer.add_special_tokens([*spare, "<mask>"])
    tokenizer.save(str(folder / "tokenizer.json"))
    tuned, plain = (train_editor(str(own))._network.state_dict() for own in (folder, tiny_bart))
    torch.testing.assert_close(tuned, plain)


def test_numbers_are_edited_in_three_bands(model):
    markers = Markers((1.0, 2.0, 3.0, 4.0, 5.0), model._network.decoder.frozen)
    assert markers.class_of_value.tolist() == [0, 0, 1, 2, 2]


@pytest.mark.parametrize(
    ("text", "masked", "opened", "fills", "expected"),
    [
        ("It is a great phone.", [3], [], ["an awful"], "It is an awful phone."),
        ("It was not good.", [2], [], [""], "It was good."),
        ("It was good or not.", [3, 4], [], [""], "It was good."),
        ("Sadly, it works.", [0], [], [""], "It works."),
        ("Not good, and  RUDE!", [0, 3], [], ["", "kind"], "Good, and  KIND!"),
        ("Recommended.", [], [0], ["not"], "Not recommended."),
        ("Café was naïve, isn’t it?", [2, 3], [], ["fine", "is"], "Café was fine, is it?"),
    ],
)
def test_a_draft_changes_only_its_gaps(tiny_bart, text, masked, opened, fills, expected):
    draft = Source.of(tokenizer := tokenizer_of(tiny_bart), text).draft(masked, opened)
    assert draft.filled(fills) == expected
    assert draft.filled([tokenizer.decode(list(ids)).strip() for ids in draft.removed]) == text


def test_drafts_mask_the_certain_words_first_and_only_words_of_the_clause(tiny_bart):
    source, evidence = (
        Source.of(tokenizer_of(tiny_bart), "good food kind staff today"),
        {0: 3, 1: 0, 2: 2, 3: 0},
    )
    filled = [own.filled(["X"] * len(own.gaps)) for own in source.drafts(evidence, evidence)]
    assert filled[0] == "X food X staff today" and "X good food kind staff today" in filled
    assert all(own.endswith(" today") for own in filled)


@pytest.mark.parametrize(
    ("text", "clauses"),
    [
        ("It was cold, wet and dark.", ["It was cold", "wet", "dark."]),
        ("It cost 1,200 (too much), so we left", ["It cost 1,200", "too much", "we left"]),
        ("The well-made sand was so good -- but late", ["The well-made sand was so good", "late"]),
        ("12, 13...", []),
    ],
)
def test_clauses_end_at_marks_and_conjunctions(text, clauses):
    assert [text[start:stop] for start, stop in clauses_of(text)] == clauses


def test_every_clause_that_holds_the_old_value_is_edited(model):
    text = "The nurse helped the child and the cook helped the guest."
    assert model.transfer(text, to={"action": "called"}) == [text.replace("helped", "called")]


def test_the_entailment_model_judges_only_values_that_have_opposites(model, monkeypatch):
    monkeypatch.setattr(Entailment, "unrelated", lambda *_: 7.0)
    assert model.candidates(TEXT, to={"action": "called"})[0][0].scores["unrelated"] < 7
    monkeypatch.setattr(model._network.decoder.markers["action"], "has_opposites", True)
    assert model.candidates(TEXT, to={"action": "called"})[0][0].scores["unrelated"] == 7


def test_an_edit_is_shown_only_from_the_least_confidence(model):
    ((best,),) = model.candidates(TEXT, to={"action": "called"}, count=1)
    for least, expected in ((best.confidence, CALLED), (best.confidence + 0.001, TEXT)):
        assert model.transfer(TEXT, to={"action": "called"}, min_confidence=least) == [expected]


def test_a_marker_counts_as_left_unless_the_edit_negates_it():
    evidence, source = {"good": 3.0}, "It is good"
    assert word_scores(source, "It is bad good", evidence)["evidence_left"] == 2
    assert word_scores(source, "It is not good", evidence)["evidence_left"] == 0


def test_an_edit_misfits_where_the_next_words_cannot_follow_it(model):
    infiller, codes = model._network.decoder, np.concatenate(list(model.encode(CALLED).values()), 1)[0]
    pairs = [(TEXT, CALLED), (TEXT, "The nurse called the the child."), (TEXT, "The nurse the child.")]
    fitting, *others = together = misfits(infiller, torch.from_numpy(codes), pairs)
    assert fitting < min(others)
    assert together == pytest.approx(
        [misfits(infiller, torch.from_numpy(codes), [own])[0] for own in pairs], abs=0.3
    )


def test_a_subspace_without_labels_is_neither_previewed_nor_swapped(train_editor, tiny_bart, capsys):
    found = train_editor(
        tiny_bart, [*SUBSPACES, "size=length"], [*ROWS, ROWS[0] | {"text": "Cooks call."}], verbose=True
    )
    shown = capsys.readouterr().err
    assert "action: The" in shown and "size: The" not in shown
    other = "The cook called the guest and the driver."
    for swap in (
        lambda: found.transfer(TEXT, size=other),
        lambda: found.interpolate(TEXT, other, subspace="size"),
        lambda: found.decode(found.encode(TEXT) | found.encode(other, subspaces="size"), words_from=TEXT),
    ):
        with pytest.raises(InputError, match=r"'size' has neither.*--recipe general"):
            swap()


def test_an_editor_starts_from_a_paraphrasers_adapters(tiny_folder):
    still = {"training.learning_rate": 1e-9, "pretrained.minimal_pairs": False}
    found = train(ROWS, init=tiny_folder, subspaces=SUBSPACES, settings=still, max_steps=1, verbose=False)
    initial = PolarizedVAE.from_pretrained(tiny_folder, device="cpu")
    adapters = [own._network.decoder.backbone.state_dict() for own in (found, initial)]
    assert found.config.infills and found.values == {"action": ("called", "helped", "watched")}
    torch.testing.assert_close(*adapters)


def test_only_labels_and_values_make_the_recipe_an_editor():
    kinds = {"label:a": True, "value:a": True, "length": False}
    for criterion, infills in kinds.items():
        assert resolve_config("pretrained", subspaces=["a=pairs", f"b={criterion}"]).infills == infills
    with pytest.raises(InputError, match=r"does not look like English.*'general'"):
        resolve_config("pretrained", subspaces=SUBSPACES, data=DataProfile(english=False))


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (EntryNotFoundError, "has no such model.*Check the name"),
        (LocalEntryNotFoundError, "while you are online.*--recipe general"),
    ],
)
def test_an_unknown_backbone_and_no_network_each_get_one_error(train_editor, monkeypatch, error, message):
    def fail(*arguments, **options):
        raise error("no")

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", fail)
    with pytest.raises(InputError, match=message):
        train_editor("nobody/nothing")


def test_a_backbone_without_a_decoder_is_refused(train_editor, tiny_deberta):
    with pytest.raises(InputError, match=r"is no encoder-decoder\. Name a BART or T5 model"):
        train_editor(tiny_deberta)


def test_a_text_with_more_tokens_than_the_backbone_writes_is_refused(train_editor, tiny_bart):
    with pytest.raises(InputError, match="tokens, and the backbone writes 1,000 at most"):
        train_editor(tiny_bart, rows=[*ROWS, ROWS[0] | {"text": "The " + "é" * 600}])


@pytest.mark.parametrize(("recipe", "suggested"), [(None, True), ("general", False)])
def test_the_default_recipe_suggests_pretrained_for_little_english(capsys, recipe, suggested):
    train(ROWS, recipe=recipe, subspaces=SUBSPACES, max_steps=1)
    assert ("--recipe pretrained will edit better" in capsys.readouterr().err) == suggested
