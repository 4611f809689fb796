import pytest
from hypothesis import given
from hypothesis import strategies as st

from polarized_vae.config import TextConfig
from polarized_vae.support.errors import InputError
from polarized_vae.syntax.words import join_words, split_words
from polarized_vae.text.sequences import UNKNOWN
from polarized_vae.text.vocabulary import Vocabulary

SENTENCES = [
    "The baker's oven isn't hot, is it?",
    'She said "go home" (twice) at 10:30.',
    "Dr. Okafor paid $3.50 for the twins' T-shirts in the U.S.",
    "Élodie can't find the café…",
    "Кошка спит на окне.",
]


@pytest.mark.parametrize("sentence", SENTENCES)
def test_ordinary_text_survives_splitting_and_joining(sentence):
    assert join_words(split_words(sentence)) == sentence


def test_clitics_are_cut_as_in_the_penn_treebank():
    assert split_words("Jo's dog can't, well-fed.") == ["Jo", "'s", "dog", "ca", "n't", ",", "well-fed", "."]


@given(st.text())
def test_splitting_loses_only_white_space(text):
    assert "".join("".join(split_words(text)).split()) == "".join(text.split())


@given(st.text("aÉn't’s.-1, \"\n<>/", min_size=1).filter(str.strip))
def test_the_stored_tokenizer_cuts_where_split_words_does(text):
    ids = (
        Vocabulary.fit([text], TextConfig(min_count=1, lowercase=False, learn_spans=True)).encode([text]).ids
    )
    assert len(ids) == len(split_words(text))
    assert UNKNOWN not in ids


def test_output_gets_the_letter_case_of_the_training_text(tmp_path):
    Vocabulary.fit(["The ship left Oslo.", "We saw the ship."], TextConfig(min_count=1)).save(tmp_path)
    vocabulary = Vocabulary.load(tmp_path)
    assert vocabulary.decode(vocabulary.encode(["oslo SAW the ship ."]).ids) == "Oslo saw the ship."
    assert vocabulary.decode(vocabulary.encode(["the ship left oslo"]).ids) == "The ship left Oslo"


def test_rare_words_and_those_past_the_size_are_unknown():
    texts = ["a a a b b c"]
    assert Vocabulary.fit(texts, TextConfig(min_count=2)).encode(["a b c"]).ids.tolist() == [2, 3, UNKNOWN]
    assert Vocabulary.fit(texts, TextConfig(vocabulary_size=3)).encode(["a b"]).ids.tolist() == [2, UNKNOWN]
    with pytest.raises(InputError, match="min_count=1"):
        Vocabulary.fit(texts, TextConfig(min_count=9))
