import sys

import pytest

from polarized_vae.cache import cache_folder
from polarized_vae.evaluation import Unavailable, forward_perplexity, language_model


def test_scrambled_samples_are_far_more_perplexing_than_real_sentences(lmplz, sentences):
    real = sentences[500:550]
    scrambled = [" ".join(reversed(sentence.split())) for sentence in real]
    scores = forward_perplexity(scrambled, sentences[:500], real)
    assert scores["samples"] > 10 * scores["real"] > 10


def test_perplexity_is_kenlms_own_under_a_5_gram_model_built_once(lmplz, sentences, monkeypatch, tmp_path):
    import kenlm

    monkeypatch.setenv("PVAE_CACHE", str(tmp_path))
    training = [*sentences[:100], "", "Marks such as <s> and <unk> are plain text."]
    scores = forward_perplexity(["The DOG sees a zebra."] * 4, training)
    (arpa,) = (cache_folder() / "kenlm").iterdir()
    model = kenlm.Model(str(arpa))
    assert model.order == 5
    assert scores == pytest.approx({"samples": model.perplexity("the dog sees a zebra ."), "distinct": 0.25})

    monkeypatch.delattr(language_model, "_estimate")
    assert forward_perplexity(["The DOG sees a zebra."] * 4, training) == scores


def test_a_missing_lmplz_names_the_target_that_builds_it(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(Unavailable, match="make lmplz"):
        language_model.find_lmplz()


def test_kenlms_own_marks_and_control_characters_are_plain_text(lmplz):
    training = ["a <s> b </s> c <unk>", "a b c"]
    with_nul, spaced = (forward_perplexity([text], training)["samples"] for text in ("a\0b c", "a b c"))
    assert with_nul == spaced
