import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from polarized_vae import Decoding, InputError, PolarizedVAE, train
from polarized_vae.data import corpus_from
from polarized_vae.text.layers.int8_products import int8_products
from polarized_vae.text.layers.products import bf16_products
from polarized_vae.text.pretrained import proposals, rewriter
from polarized_vae.text.pretrained.check import Check
from polarized_vae.text.pretrained.generation import Generated, Job, generate
from polarized_vae.text.pretrained.sentences import Sentences, token_ids, tokenizer_of

TEXT, PASSIVE, CLEFT = (
    "The nurse helped the child.",
    "The child was helped by the nurse.",
    "It was the nurse who helped the child.",
)
DECODINGS = [Decoding(), Decoding(rank=False), Decoding(beam=3), Decoding(temperature=0.2, seed=0)]


def test_adapters_learn_the_rewrites_of_a_corpus(tiny):
    assert {PASSIVE, CLEFT} <= {each.text for each in tiny.paraphrase(TEXT)[0]}


@pytest.mark.parametrize("decoding", DECODINGS)
def test_an_exemplar_chooses_the_structure(tiny, decoding):
    exemplars = ["The guest was watched by the pilot.", "It was the pilot who watched the guest."]
    assert tiny.transfer([TEXT, TEXT], syntax=exemplars, decoding=decoding) == [PASSIVE, CLEFT]


def test_the_meaning_may_come_from_the_exemplar(tiny):
    assert tiny.transfer("The guest was watched by the pilot.", semantics=TEXT) == [PASSIVE]


def test_a_paragraph_keeps_its_marks_and_order(tiny):
    text = f"# Night shift\n\n- {TEXT} The cook watched the driver.\n\n```\n{TEXT}\n```\n"
    ((found,),) = tiny.candidates(text, syntax="The guest was watched by the pilot.", count=1)
    assert (
        found.text
        == f"# Night shift\n\n- {PASSIVE} The driver was watched by the cook.\n\n```\n{TEXT}\n```\n"
    )
    assert (found.reason, found.scores["sentences"], found.scores["unchanged_sentences"]) == (None, 2, 0)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Hello", "fewer than two words"),
        ("## The nurse helped the child", "heading"),
        ("Quarterly Revenue Overview", "heading"),
        ("Le colis est arrivé en retard et la boîte était abîmée.", "English"),
        ("今日はとても良い天気ですね。", "English"),
        ("| a | b |\n|---|---|\n| 1 | 2 |", "no sentence"),
        ("the cook " * 60, "longer than"),
    ],
)
def test_what_is_no_english_sentence_comes_back_with_the_reason(tiny, text, reason):
    ((found,),) = tiny.paraphrase(text)
    assert found.text == text
    assert reason in found.reason


def test_below_the_least_confidence_the_text_comes_back_and_one_warning_counts_it(tiny, caplog):
    ((found,),) = tiny.paraphrase(TEXT, min_confidence=1)
    assert (found.text, found.reason) == (TEXT, "No rewrite reaches the confidence 1.")
    assert tiny.transfer([TEXT, "", TEXT], syntax=PASSIVE, min_confidence=1) == [TEXT, "", TEXT]
    assert [record.message[:26] for record in caplog.records] == ["2 of 3 came back unchanged"]


@pytest.mark.parametrize("decoding", DECODINGS)
@pytest.mark.parametrize(
    "written",
    ["The dose was 5 mg.", "The dose was .5 mg, .5 mg.", "The dose was small.", "The dose was -.5 mg."],
)
def test_no_path_shows_an_output_that_changed_a_span(tiny, monkeypatch, decoding, written):
    monkeypatch.setattr(
        proposals, "beams", lambda _, jobs, *more: [[Generated(written, True, [])]] * len(jobs)
    )
    text = "The nurse gave the child .5 mg."
    assert tiny.transfer(text, syntax=written, decoding=decoding) == [text]
    assert tiny.reconstruct(text, decoding=decoding) == [text]
    assert tiny.blend(text, written, {"syntax": 1}, decoding=decoding) == text
    assert tiny.paraphrase(text, form="shorter")[0][0].text == text
    for each in tiny.paraphrase(text)[0]:  # some of an output's edits may be kept, where they spare the span
        assert each.text.count("5") == each.text.count(" .5 mg") == 1


def test_a_kept_phrase_rules_out_the_rewrites_that_break_it(tiny):
    found = [each.text for each in tiny.paraphrase(TEXT, keep="helped the child")[0]]
    assert CLEFT in found
    assert PASSIVE not in found


def test_a_template_selects_by_the_parse(tiny):
    found = tiny.paraphrase(TEXT, template="(S (NP (PRP)) (VP) (.))")[0]
    assert found[0].text.startswith("It was")
    assert PASSIVE not in [each.text for each in found]


def test_codes_alone_are_decoded_too(tiny):
    samples = tiny.sample(3, decoding=Decoding(seed=0))
    assert samples == tiny.sample(3, decoding=Decoding(seed=0)) != tiny.sample(3, decoding=Decoding(seed=1))
    path = tiny.interpolate(TEXT, "The guest was watched by the pilot.", steps=3)
    assert path[::2] == [TEXT, "The guest was watched by the pilot."]
    assert path[1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"form": "pasive"}, "Did you mean 'passive'"),
        ({"min_confidence": 80}, "Give 0 to 1"),
        ({"min_confidence": float("nan")}, "Give 0 to 1"),
        ({"keep": [" "]}, "phrase to keep"),
        ({"form": "cleft", "template": "(S)"}, "Give one of them"),
    ],
)
def test_a_bad_option_is_refused(tiny, options, message):
    with pytest.raises(InputError, match=message):
        tiny.paraphrase([], **options)


def test_a_model_without_a_check_refuses_its_options(model_folder):
    with pytest.raises(InputError, match="--min-confidence"):
        PolarizedVAE.from_pretrained(model_folder).transfer("a", syntax="b", min_confidence=0.5)


@pytest.mark.parametrize("name", ["keep", "min_confidence"])
def test_a_subspace_may_have_the_name_of_an_option(name, pairs):
    texts = [pair["sentence2"] for pair in pairs]
    model = train(
        texts, recipe="paper", subspaces={"gist": "overlap", name: "none"}, max_steps=1, verbose=False
    )
    with pytest.raises(InputError, match=f"2 exemplars for '{name}'"):
        model.transfer(TEXT, **{name: [PASSIVE, CLEFT]})


def test_the_folder_is_format_2_and_holds_no_frozen_weight(tiny_folder):
    assert json.loads((tiny_folder / "config.json").read_text())["format_version"] == 2
    names = [name for name in load_file(tiny_folder / "model.safetensors") if "backbone" in name]
    assert {name.rpartition(".")[2] for name in names} == {"down", "up"}


def test_a_model_that_has_answered_can_be_sent_to_a_worker(tiny):
    expected = tiny.paraphrase(TEXT)
    assert pickle.loads(pickle.dumps(tiny)).paraphrase(TEXT) == expected


def test_fine_tuning_starts_from_the_adapters_and_gains_output_tokens(tiny_folder, pairs):
    more = [
        *pairs,
        {"sentence1": TEXT, "sentence2": "The nurse aided the child!", "label": "1", "form": "reworded"},
    ]
    gentle = {"training.learning_rate": 1e-7}  # Adam's first step moves every weight by the whole rate
    tuned = train(more[4:], dev=more[:4], init=tiny_folder, settings=gentle, max_steps=1, verbose=False)
    assert PASSIVE in [each.text for each in tuned.paraphrase(TEXT)[0]]
    assert tuned._network.decoder.tokenizer.token_to_id("!") in tuned._medium.codec.ids


def test_training_on_a_wrong_rewrite_makes_its_faulty_word_less_likely(tiny_folder, pairs):
    def surprise(model):
        decoder = model._network.decoder
        job = Job(token_ids(decoder.tokenizer, [TEXT])[0], decoder.places[rewriter.FORMS.index("passive")])
        (output,) = generate(decoder, [job])
        return output.surprises[1] if output.text == PASSIVE else np.inf

    wrong = {
        "sentence1": TEXT,
        "sentence2": PASSIVE,
        "label": "not_entailment",
        "form": "passive",
        "fault": "1",
    }
    data = [wrong, *(pair for pair in pairs[4:] if pair["form"] == "cleft")]
    tuned = train(data, dev=pairs[:4], init=tiny_folder, max_steps=40, verbose=False)
    assert surprise(tuned) > 1 > surprise(PolarizedVAE.from_pretrained(tiny_folder))


def test_another_architecture_trains_and_writes(train_tiny, tiny_t5, tmp_path):
    train_tiny({"pretrained.backbone": tiny_t5}, out=tmp_path)
    weights = load_file(tmp_path / "model.safetensors")
    assert all(value.any() for name, value in weights.items() if name.endswith("wo.up"))
    assert len(PolarizedVAE.from_pretrained(tmp_path).sample(2)) == 2


@torch.no_grad()
def test_the_8_bit_decoder_agrees_with_transformers(tiny_folder):
    decoder, logits = PolarizedVAE.from_pretrained(tiny_folder, device="cpu")._network.decoder, []
    sources = token_ids(decoder.tokenizer, [TEXT, "", CLEFT, TEXT])
    for decoder.backbone.has_trained in (False, True):
        prompt = decoder.prompt(torch.ones(4, 16), decoder.places[:4], decoder.remember(sources))
        steps = decoder.start(prompt, np.array([5, 9]))
        steps.logits(np.full(4, 2))
        steps.keep(np.array([3, 1, 1]))
        logits.append(steps.logits(np.array([0, 0, 270])))
    assert 0 < abs(logits[0] - logits[1]).max() < 0.05 * np.ptp(logits[1])


@torch.no_grad()
def test_bfloat16_adapters_agree_with_a_merged_weight(tiny):
    backbone, inputs = (
        tiny._network.decoder.backbone,
        torch.randn(3, 5, 64, generator=torch.Generator().manual_seed(0)),
    )
    layer = backbone.model.base_model.get_submodule("decoder.layers.0.fc1")
    expected = torch.nn.functional.linear(inputs, *backbone.merged("decoder.layers.0.fc1"))
    torch.testing.assert_close(layer(inputs), expected, atol=1e-4, rtol=0)
    with bf16_products(True):
        torch.testing.assert_close(layer(inputs), expected, atol=0.02 * expected.abs().max(), rtol=0)


def _assert_gradients_as_in_32_bits(folder, products):
    backbone = PolarizedVAE.from_pretrained(folder, device="cpu")._network.decoder.backbone
    layer = backbone.model.base_model.get_submodule("decoder.layers.0.fc1")
    inputs, found = torch.randn(3, 5, 64, generator=torch.Generator().manual_seed(0), requires_grad=True), []
    for enabled in (False, True):
        with products(enabled):
            outputs = layer(inputs)
        gradients = torch.autograd.grad(outputs.square().sum(), [inputs, *layer.adapter.parameters()])
        found.append([outputs, *gradients])
    for exact, rounded in zip(*found, strict=True):
        assert 0 < (exact - rounded).norm() < 0.02 * exact.norm()


@pytest.mark.skipif(not torch.cpu.get_capabilities().get("avx2"), reason="needs AVX2")
@pytest.mark.parametrize("hidden", [{}, {"avx512_vnni": False}], ids=["this CPU", "without VNNI"])
def test_8_bit_adapters_give_the_gradients_of_32_bit_ones(tiny_folder, monkeypatch, hidden):
    features = {**torch.cpu.get_capabilities(), **hidden}
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: features)
    _assert_gradients_as_in_32_bits(tiny_folder, int8_products)


@pytest.mark.parametrize("without_onednn", [False, True])
def test_bfloat16_adapters_give_the_gradients_of_32_bit_ones(tiny_folder, monkeypatch, without_onednn):
    if without_onednn:
        monkeypatch.setattr(torch.backends.mkldnn, "is_available", lambda: False)
    _assert_gradients_as_in_32_bits(tiny_folder, bf16_products)


@torch.no_grad()
def test_the_check_agrees_with_transformers_in_both_runtimes(tiny_deberta):
    check = Check(tiny_deberta)
    for ids in (list(range(5, 15)), list(range(5, 105))):  # the second has far, shared positions
        tensor, marks = torch.tensor([ids]), torch.zeros(1, len(ids), 32)
        expected = Check(tiny_deberta).backbone.model.deberta(tensor).last_hidden_state
        torch.testing.assert_close(check._states(tensor, tensor > 0, marks), expected, atol=1e-4, rtol=0)
        assert (check._int8.states([ids], marks.numpy()) - expected).abs().mean() < 0.05


def test_a_shared_folder_has_no_local_path_and_takes_a_copy_of_each_part(
    tiny, tiny_folder, tmp_path, monkeypatch
):
    parts = [Path(tiny.config.pretrained.backbone), Path(tiny.config.pretrained.check)]
    assert all(part.is_absolute() and part.exists() for part in parts)
    stored = b"".join(file.read_bytes() for file in tiny_folder.iterdir())
    assert tiny_folder.parent.name.encode() not in stored

    monkeypatch.setenv("PVAE_CACHE", str(tmp_path / "another-user"))
    received = shutil.copytree(tiny_folder, tmp_path / "received")
    with pytest.raises(InputError, match=f"local '{parts[0].name}'.* Copy that to"):
        PolarizedVAE.from_pretrained(received)
    shutil.copytree(parts[0], received / parts[0].name)
    shutil.copy(parts[1], received)
    assert PolarizedVAE.from_pretrained(received).config.pretrained.backbone == str(received / parts[0].name)


def test_a_pair_that_is_marked_unlike_is_not_learnt_as_a_rewrite(tiny_bart):
    corpus = corpus_from({"question1": ["a", "c"], "question2": ["b", "d"], "is_duplicate": [1, 0]})
    tokenizer = tokenizer_of(tiny_bart)
    sources = Sentences.of(tokenizer, corpus.examples).paired(corpus, tokenizer).sources
    assert [text for text, source in zip(corpus.examples, sources, strict=True) if source] == ["b"]
