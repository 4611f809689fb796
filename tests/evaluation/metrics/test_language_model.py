import sys

import pytest

from polarized_vae.evaluation import Unavailable, forward_perplexity
from polarized_vae.evaluation.metrics import language_model
from polarized_vae.support.cache import cache_folder
from polarized_vae.syntax.words import split_words


def test_scrambled_samples_are_far_more_perplexing_than_real_sentences(lmplz, sentences):
    real = sentences[500:550]
    scrambled = [" ".join(reversed(sentence.split())) for sentence in real]
    scores = forward_perplexity(scrambled, sentences[:500], real)
    assert scores["samples"] > 10 * scores["real"] > 10


def backed_off(entries, words):
    """The ARPA format's definition of the last word's log-probability."""
    if words in entries:
        return entries[words][0]
    return entries.get(words[:-1], (0, 0))[1] + backed_off(entries, words[1:])


def test_perplexity_is_that_of_the_5_gram_file_which_is_built_once(lmplz, sentences, monkeypatch, tmp_path):
    monkeypatch.setenv("PVAE_CACHE", str(tmp_path))
    training = [*sentences[:100], "", "Marks such as <s> and <unk> are plain text."]
    scores = forward_perplexity(["The DOG sees a zebra."] * 4, training)
    (arpa,) = (cache_folder() / "ngrams").iterdir()
    rows = [[*line.split("\t"), 0] for line in arpa.read_text().splitlines() if "\t" in line]
    entries = {tuple(row[1].split()): (float(row[0]), float(row[2])) for row in rows}
    assert max(map(len, entries)) == 5
    known = list(dict.fromkeys(split_words(" ".join(training).lower())))
    assert "plain" in known and "plain" not in arpa.read_text()
    sample = ["the", "dog", "sees", "a", "zebra", "."]
    words = ["<s>", *(str(known.index(word)) if word in known else "<unk>" for word in sample), "</s>"]
    total = sum(backed_off(entries, tuple(words[: end + 1][-5:])) for end in range(1, 8))
    assert scores == pytest.approx({"samples": 10 ** (-total / 7), "distinct": 0.25})

    monkeypatch.delattr(language_model, "_estimate")
    assert forward_perplexity(["The DOG sees a zebra."] * 4, training) == scores


def test_a_missing_lmplz_names_the_target_that_builds_it(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(Unavailable, match="make lmplz"):
        language_model.require_kenlm()


def test_kenlms_own_marks_and_control_characters_are_plain_text(lmplz):
    training = ["a <s> b </s> c <unk>", "a b c"]
    with_nul, spaced = (forward_perplexity([text], training)["samples"] for text in ("a\0b c", "a b c"))
    assert with_nul == spaced
