from collections import Counter
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
import regex
import torch
from safetensors.torch import load_file
from scipy.special import expit, logit

from polarized_vae import Decoding, PolarizedVAE
from polarized_vae.config import PretrainedConfig
from polarized_vae.text.pretrained.attributes import editor, minimal_pairs, pair_batches
from polarized_vae.text.pretrained.attributes.confidence import OF_SENTENCE
from polarized_vae.text.pretrained.attributes.decoder import Infiller, _rows_beside
from polarized_vae.text.pretrained.attributes.encoder import FrozenEncoder
from polarized_vae.text.pretrained.attributes.entailment import Entailment
from polarized_vae.text.pretrained.attributes.markers import Markers
from polarized_vae.text.pretrained.attributes.minimal_pairs import NEUTRAL, Pair, best_match, pairs_of
from polarized_vae.text.pretrained.attributes.pair_batches import PairBatches, Rewriting
from polarized_vae.text.pretrained.attributes.sentence_edits import SentenceEdits
from polarized_vae.text.pretrained.backbone import Checkpoint
from polarized_vae.text.pretrained.check import BACKBONE
from polarized_vae.text.pretrained.sentences import token_ids, tokenizer_of
from tests.text.pretrained.conftest import ROWS, SUBSPACES

CONTRASTS = ["formality", "opinion", "tense"]
TEXT, CALLED = "The nurse helped the child.", "The nurse called the driver."
# The users' rows never show that the object changes with the verb. Only these pairs do.
LINES = [
    f"+ The {who} [helped|called] the [{whom}|driver]{end}"
    for who, whom, end in product(
        ("cook", "nurse", "pilot", "baker"), ("guest", "child"), (".", "!", " too.", " again.")
    )
]


def _forget_pairs():
    pairs_of.cache_clear()
    pair_batches._pass.cache_clear()


@pytest.fixture(scope="class")
def toy_contrast(tmp_path_factory):
    (folder := tmp_path_factory.mktemp("contrasts")).joinpath("toy.txt").write_text("\n".join(LINES))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(minimal_pairs, "FOLDER", folder)
        for name in ("LEAST_CONFIDENCE", "LEAST_CONFIDENCE_OF_OPINION"):
            patch.setattr(editor, name, 0.0)  # the confidence was fitted to a real backbone
        _forget_pairs()
        yield
    _forget_pairs()


@pytest.mark.parametrize("contrast", CONTRASTS)
def test_every_bundled_line_is_a_pair_of_two_sentences_or_a_neutral_one(contrast):
    assert minimal_pairs.contrast_names() == CONTRASTS
    readings = [(pair.text(False), pair.text(True)) for pair in pairs_of(contrast)]
    assert len(set(readings)) == len(readings) > 1500
    lines = (minimal_pairs.FOLDER / f"{contrast}.txt").read_text(encoding="utf-8").splitlines()
    assert [one == other for one, other in readings] == [line.startswith("= ") for line in lines]
    assert not [text for own in readings for text in own if regex.search(r"[][|]|  |^\s|\s$|^$", text)]


def test_a_place_tags_its_own_tokens_and_an_empty_one_the_next_word():
    pair, tokenizer = (
        Pair(0, "It is [|not ]warm, and [fine|bad] too."),
        tokenizer_of(PretrainedConfig().backbone),
    )
    for opposite, expected in (([0, 0], {"warm": 0, "fine": 0}), ([1, 0], {"not": 1, "fine": 0})):
        source = pair.text(opposite := np.array(opposite, bool))
        encoding = tokenizer.encode(f" {source}", add_special_tokens=False)
        tags = Rewriting(source, "", 1, pair.tags(opposite)).token_tags(encoding.offsets)
        found = zip(encoding.tokens, tags, strict=True)
        assert {token.lstrip("Ġ"): tag for token, tag in found if tag != NEUTRAL} == expected


def test_a_neutral_sentence_is_copied_towards_either_side_and_marks_nothing():
    rng, neutral = np.random.default_rng(0), [own for own in pairs_of("opinion") if not own.places]
    found = [pair_batches._varied(own, False, rng) for own in neutral]
    assert all(own.source == own.target and set(own.tags) == {NEUTRAL} for own in found)
    assert 0.45 < np.mean([own.side for own in found]) < 0.55


def test_the_last_pass_rewrites_every_original_once_and_none_that_is_held_out(monkeypatch):
    for name in ("_COPIED", "_HALF_DONE", "_TITLED"):
        monkeypatch.setattr(pair_batches, name, 0)
    batches, rng = (
        PairBatches({"a": "tense"}, tokenizer_of(PretrainedConfig().backbone)),
        np.random.default_rng(0),
    )
    each = batches.steps // 4
    last, before = (
        Counter(own[:3] for step in range(stop - each, stop) for own in batches.training(step)[1])
        for stop in (batches.steps, batches.steps - each)
    )
    held_out = Counter(own[:3] for own in batches.held_out(rng)[1])
    assert held_out and last + held_out == Counter(
        (pair.text(False), pair.text(True), 1 - pair.side) for pair in pairs_of("tense")
    )
    assert before == Counter((target, source, 1 - side) for source, target, side in last)


def test_a_pass_is_almost_free_of_padding():
    batches = PairBatches({"a": "tense"}, tokenizer := tokenizer_of(PretrainedConfig().backbone))
    tokens = padded = 0
    for step in range(batches.steps // 4):
        for texts in list(zip(*batches.training(step)[1], strict=True))[:2]:
            lengths = list(map(len, token_ids(tokenizer, texts)))
            tokens, padded = tokens + sum(lengths), padded + len(lengths) * max(lengths)
    assert padded < 1.07 * tokens


def test_drafts_seldom_lengthen_a_batch_of_pairs_but_long_rows_still_get_some():
    rng, lengths = np.random.default_rng(0), np.array([30, 4, 12, 9, 11, 40, 7])
    assert sorted(lengths[_rows_beside(lengths, 11, rng)]) == [7, 9, 11]
    taken = Counter(tuple(lengths[_rows_beside(lengths, 3, rng)]) for _ in range(500))
    assert taken.keys() == {(), (4, 7, 9)} and 70 < taken[4, 7, 9] < 130


def test_labels_find_their_contrast_on_the_real_backbone_and_other_labels_find_none():
    tokenizer = tokenizer_of(name := PretrainedConfig().backbone)
    frozen = FrozenEncoder(Checkpoint(name, "is tested"), tokenizer)

    def match(texts, labels):
        (markers := Markers(("a", "b"), frozen)).fit(token_ids(tokenizer, texts), np.array(labels))
        return best_match(markers, tokenizer)

    tense, opinion = pairs_of("tense")[-150:], pairs_of("opinion")[-300:]
    found = match([own.text(False) for own in tense], [1 - own.side for own in tense])
    assert found[:2] == ("tense", (1, 0))
    texts = [own.text(False) for own in opinion]
    assert match(texts, [int(len(text) > 55) for text in texts]) is None


@pytest.fixture(scope="class")
def run(toy_contrast, train_editor, tiny_bart):
    def run(pairs=True, **arguments):
        return train_editor(tiny_bart, minimal_pairs=pairs, **arguments)

    return run


@pytest.fixture(scope="class")
def model(run, tmp_path_factory):
    run(max_steps=250, out=(folder := tmp_path_factory.mktemp("paired")))
    return PolarizedVAE.from_pretrained(folder, device="cpu")


@pytest.mark.usefixtures("toy_contrast")
class TestAnEditorWithPairs:
    @pytest.mark.parametrize(
        "decoding", [Decoding(), Decoding(rank=False), Decoding(temperature=0.2, seed=0)]
    )
    def test_it_makes_the_edit_that_only_the_pairs_show(self, model, decoding):
        ((found,),) = model.candidates(TEXT, to={"action": "called"}, count=1, decoding=decoding)
        assert (found.text, found.scores.keys()) == (CALLED, {*OF_SENTENCE.costs, "drift"})

    def test_a_class_outside_the_contrast_is_still_edited_in_gaps(self, model):
        ((found,),) = model.candidates(TEXT, to={"action": "watched"}, count=1)
        assert "watched" in found.text and "clauses_left" in found.scores

    def test_a_sentence_that_has_the_value_is_left(self, model):
        ((found,),) = model.candidates(CALLED, to={"action": "called"})
        assert (found.text, found.reason) == (CALLED, editor.ALREADY)

    @pytest.mark.parametrize(
        ("text", "keep", "kept"),
        [(TEXT, "child", "child"), ('The nurse helped the "child".', None, '"child"')],
    )
    def test_spans_and_kept_phrases_are_in_every_candidate(self, model, text, keep, kept):
        (found,) = model.candidates(text, to={"action": "called"}, keep=keep, count=20)
        assert found and all(kept in own.text for own in found)

    @pytest.mark.parametrize(("old", "new", "is_left"), [(0, 0, True), (0.3, 0.6, True), (0.5, 0, False)])
    def test_a_sentence_with_no_marker_of_the_old_value_is_left(self, model, monkeypatch, old, new, is_left):
        logits = torch.tensor([old, new, 1 - old - new]).log()
        monkeypatch.setattr(Infiller, "tag_logits", lambda _, __, own: logits.expand(len(own.rows), 99, 3))
        ((found,),) = model.candidates(TEXT, to={"action": "called"}, count=1)
        assert (found.text, found.reason) == ((TEXT, editor.UNMARKED) if is_left else (CALLED, None))

    def test_an_edit_drifts_as_far_as_it_moves_another_label(self, run, monkeypatch):
        rows = [row | {"whom": row["text"].split()[-1]} for row in ROWS]
        model = run(subspaces=[*SUBSPACES, "whom=label:whom"], rows=rows, max_steps=150)
        keeping = "The nurse called the child."
        scores = dict.fromkeys(OF_SENTENCE.costs, 0.0)
        monkeypatch.setattr(SentenceEdits, "propose", lambda *_: {CALLED: {**scores}, keeping: {**scores}})
        ((kept, drifted),) = model.candidates(TEXT, to={"action": "called"})
        assert (kept.text, drifted.text) == (keeping, CALLED)
        assert kept.scores["drift"] < 0.3 and drifted.scores["drift"] > 0.5
        assert drifted.score < logit(drifted.confidence) - 1

    def test_the_setting_leaves_the_pairs_out(self, run):
        sides = [run(own)._network.decoder.markers["action"].sides.tolist() for own in (True, False)]
        assert sides == [[1, 0], [-1, -1]]

    def test_a_run_that_is_cut_short_ends_by_rewriting_the_originals(self, run, monkeypatch):
        monkeypatch.setattr(pair_batches, "_BATCH", 1)
        monkeypatch.setattr(pair_batches, "_PASSES", 2)
        monkeypatch.setattr(pair_batches, "_COPIED", 0)
        _forget_pairs()
        taken, training = [], PairBatches.training
        monkeypatch.setattr(PairBatches, "training", lambda *own: taken.append(training(*own)) or taken[-1])
        run(max_steps=10)
        _forget_pairs()
        assert ["driver" in own.target.lower() for _, (own,) in taken] == [False] * 6 + [True] * 4

    def test_a_resumed_run_goes_on_through_the_pairs(self, run, tmp_path):
        run(max_steps=4, out=tmp_path / "whole", validate_every=2)
        run(max_steps=4, out=tmp_path / "cut", validate_every=2, callbacks=lambda *_: True)
        run(max_steps=4, out=tmp_path / "cut", validate_every=2, resume=True)
        whole, cut = (load_file(tmp_path / own / "model.safetensors") for own in ("whole", "cut"))
        assert whole["decoder.pair_steps"] == 4
        torch.testing.assert_close(cut, whole)


@pytest.mark.parametrize(("chance", "confidence"), [(0.5, 0.97), (0.02, 0.4), (0.01, 0.25)])
def test_a_flawless_edit_that_the_subspace_doubts_keeps_its_measured_confidence(chance, confidence):
    scores = dict.fromkeys(OF_SENTENCE.costs, 0.0) | {"miss": -np.log(chance)}
    assert expit(OF_SENTENCE.log_odds(scores)) == pytest.approx(confidence, abs=0.01)


def test_a_contradiction_sinks_only_an_edit_that_must_keep_the_meaning():
    entailment, source = Entailment(Checkpoint(BACKBONE, "is tested")), "We can accept the offer."
    for edit, sunk in (("We could not accept the offer.", True), ("We could accept the offer.", False)):
        assert entailment.unrelated(source, edit) < 8
        assert (entailment.unrelated(source, edit, may_contradict=False) > 8) == sunk


def test_a_border_between_classes_that_are_never_predicted_is_no_match(toy_contrast, tiny_bart):
    tokenizer = tokenizer_of(tiny_bart)

    def markers(third):
        def scores(ids):
            helped = "helped" in tokenizer.decode(list(ids))
            return np.array([helped, not helped, third], float)

        return SimpleNamespace(classes=3, scores=scores)

    assert best_match(markers(0.5), tokenizer) == ("toy", (0, 1), 1.0)
    assert best_match(markers(2.0), tokenizer) is None
