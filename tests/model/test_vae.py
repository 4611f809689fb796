import json
import shutil

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from polarized_vae import Decoding, InputError, PolarizedVAE
from polarized_vae.model import neighbours
from polarized_vae.model.hub import BUNDLED


@pytest.fixture(scope="module")
def model(model_folder):
    return PolarizedVAE.from_pretrained(model_folder, device="cpu")


@pytest.fixture(scope="module")
def texts(small_grammar):
    return small_grammar.train.examples[::9]


def test_reconstruction_gives_the_sentence_back_as_written(model, texts):
    assert model.reconstruct(texts) == model.reconstruct(texts, decoding=Decoding(beam=3)) == texts


def test_a_batch_gives_what_each_pair_gives_alone(model, texts):
    alone = [model.transfer(text, syntax=other)[0] for text, other in zip(texts, texts[::-1], strict=True)]
    assert model.transfer(texts, syntax=texts[::-1]) == alone


def test_taking_every_subspace_gives_the_exemplar(model, texts):
    assert model.transfer(texts[:3], semantics=texts[5], syntax=texts[5]) == [texts[5]] * 3


def test_blanks_and_empty_lists_keep_their_place(model, texts):
    assert model.transfer(["", texts[0], " "], syntax=["", texts[0], texts[1]]) == ["", texts[0], ""]
    assert model.reconstruct([""]) == [""]
    assert model.reconstruct([]) == model.sample(0) == []
    assert model.encode([])["syntax"].shape == (0, 16)
    assert model.encode(["", texts[0]])["syntax"].any(1).tolist() == [False, True]


def test_unknown_words_are_read_but_never_written(model):
    assert (
        "<unk>" not in model.reconstruct("Zebras <unk> juggle quinces.", decoding=Decoding(protect=False))[0]
    )


def test_interpolation_runs_from_one_end_to_the_other(model, texts):
    path = model.interpolate(texts[0], texts[-1], steps=7)
    assert (len(path), path[0], path[-1]) == (7, texts[0], texts[-1])


def test_interpolating_one_subspace_ends_at_the_transfer(model, small_grammar):
    text, exemplar, _ = small_grammar.transfers[0]
    assert model.interpolate(text, exemplar, subspace="syntax")[-1:] == model.transfer(text, syntax=exemplar)


def test_samples_follow_the_seed(model):
    first, again, other = (model.sample(20, decoding=Decoding(seed=seed)) for seed in (0, 0, 1))
    assert first == again != other


def test_posteriors_are_sampled_only_on_request(model, model_folder, texts):
    noisy = PolarizedVAE.from_pretrained(model_folder)
    noisy._network.by_name["semantics"].log_variance.bias.data += 8
    assert noisy.reconstruct(texts) == model.reconstruct(texts)
    assert noisy.reconstruct(texts, decoding=Decoding(sample_posterior=True, seed=0)) != texts


def test_search_equals_brute_force_across_chunks(model, texts, monkeypatch):
    monkeypatch.setattr(neighbours, "_ELEMENTS", 64 * 3 * 7)
    means = model.encode(texts)["semantics"]
    expected = np.sort(cdist(means[:2], means, "cosine") / 2)[:, :4]
    *found, blank = model.search([*texts[:2], ""], ["", *texts], subspace="semantics", count=4)
    np.testing.assert_allclose([[hit.distance for hit in hits] for hits in found], expected, atol=1e-5)
    assert all(texts[hit.position - 1] == hit.text for hits in found for hit in hits)
    assert blank == []


def test_search_in_syntax_finds_the_same_structure(model, small_grammar):
    (hits,) = model.search(
        next(text for text in small_grammar.dev.examples if text.endswith("?")),
        small_grammar.train.examples,
        subspace="syntax",
    )
    assert [hit.text[-1] for hit in hits] == ["?"] * 5


def test_a_text_whose_output_does_not_end_comes_back_unchanged(model, texts, caplog):
    assert model.reconstruct(texts[0], decoding=Decoding(max_words=2)) == texts[:1]
    assert "1 of 1 came back unchanged" in caplog.text and "limit of words" in caplog.text


def test_the_decoders_own_output_is_cut_and_not_replaced_by_its_input(model, texts, caplog):
    blank, cut = model.reconstruct(["", texts[0]], decoding=Decoding(max_words=2, protect=False))
    assert (blank, len(cut.split())) == ("", 2)
    assert "1 of 1 outputs had not ended at the limit of 2 words" in caplog.text


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model: model.transfer("a", sintax="b"), "Did you mean 'syntax'"),
        (lambda model: model.encode("a", subspaces=["tone"]), "Choose from: semantics, syntax"),
        (lambda model: model.transfer(["a"] * 3, syntax=["b"] * 2), "3 texts have 2 exemplars"),
        (lambda model: model.transfer(["a", "b"], syntax=["c", " "]), "Example 2 has a blank exemplar"),
        (lambda model: model.encode(["a", "b " * 101]), "Example 2 has more than the 100 words"),
        (lambda model: model.transfer("a", syntax="b " * 101), "exemplar for 'syntax' that has more than"),
        (lambda model: model.search("a", ["b " * 101], subspace="syntax"), "The corpus has a text"),
        (lambda model: model.encode(["a", None]), "Example 2 is None, not text"),
        (lambda model: model.interpolate("a", "b", steps=1), "2 or more"),
    ],
)
def test_bad_input_is_refused_with_its_cause(model, call, message):
    with pytest.raises(InputError, match=message):
        call(model)


def test_a_saved_model_opens_with_the_same_outputs(model, texts, tmp_path):
    model.save_pretrained(tmp_path / "copy")
    copy = PolarizedVAE.from_pretrained(str(tmp_path / "copy"), device="cpu")
    assert copy.config == model.config
    assert (copy.encode(texts)["syntax"] == model.encode(texts)["syntax"]).all()
    with pytest.raises(InputError, match="overwrite=True"):
        model.save_pretrained(tmp_path / "copy")


def test_a_hub_id_is_downloaded_without_anything_but_the_model(model_folder, monkeypatch):
    asked = {}

    def download(name, allow_patterns, revision):
        asked[name] = allow_patterns
        return str(model_folder)

    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    assert PolarizedVAE.from_pretrained("someone/model").subspaces == ("semantics", "syntax")
    assert set(asked["someone/model"]) == {
        "arrays.json",
        "erasers.safetensors",
        "output_tokens.json",
        *(file.name for file in BUNDLED["english"].iterdir()),
    }


@pytest.mark.parametrize("name", ["config.json", "model.safetensors", "tokenizer.json", "casing.json"])
def test_a_truncated_or_missing_file_is_named(model_folder, tmp_path, name):
    file = shutil.copytree(model_folder, tmp_path / "model") / name
    file.write_bytes(file.read_bytes()[:-9])
    with pytest.raises(InputError, match=f"{name}.* is cut short, damaged"):
        PolarizedVAE.from_pretrained(file.parent)
    file.unlink()
    with pytest.raises(InputError, match=f"not a model: it has no {name}"):
        PolarizedVAE.from_pretrained(file.parent)


def test_a_newer_format_is_refused(model_folder, tmp_path):
    file = shutil.copytree(model_folder, tmp_path / "model") / "config.json"
    file.write_text(json.dumps({"format_version": 99}))
    with pytest.raises(InputError, match="newer format 99"):
        PolarizedVAE.from_pretrained(file.parent)
