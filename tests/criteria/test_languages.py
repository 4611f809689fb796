import unicodedata

import numpy as np
import pytest

from polarized_vae.config import MiningConfig
from polarized_vae.criteria import mine, values_of
from polarized_vae.data import Corpus
from polarized_vae.support.errors import InputError

# Two sentences that share a phrase, two that share another, and their lengths in words.
LANGUAGES = {
    "Russian": (
        ["Кошка спит на окне.", "КОШКА спит на диване!", "Идёт дождь весь день", "Идёт дождь"],
        [4, 4, 4, 2],
    ),
    "French": (
        ["Élise a été déçue hier.", unicodedata.normalize("NFD", "élise a été déçue"), "Où ça va", "Où ça ?"],
        [5, 4, 3, 2],
    ),
    "Chinese": (["小猫在窗台上睡觉。", "小猫在沙发上睡觉！", "今天下雨了", "今天下雨，很冷"], [8, 8, 5, 6]),
}


@pytest.mark.parametrize(("texts", "lengths"), LANGUAGES.values(), ids=LANGUAGES)
def test_length_and_overlap_work_in_any_script(texts, lengths):
    assert values_of("length", Corpus(texts)) == lengths
    relation = mine("overlap", Corpus(texts), MiningConfig(alike=20))
    assert relation.positives.indices.tolist() == [1, 0, 3, 2]
    assert relation.unlike(np.arange(2), np.arange(2, 4)).all()


def test_tree_refuses_other_languages_unless_every_example_has_its_tree():
    texts = LANGUAGES["Russian"][0]
    trees = ["(S (N a) (V b))", "(S (N c) (V d))", "(X (Y (Z e)))", None]
    with pytest.raises(InputError, match=r"column 'tree' \(3 of 4 have one\).*pvae parse --train.*'length'"):
        mine("tree", Corpus(texts, {"tree": trees}), MiningConfig())
    own = Corpus(texts[:3], {"tree": trees[:3]})
    assert mine("tree", own, MiningConfig(alike=0, unlike=2)).positives.indices.tolist() == [1, 0]


def test_files_whose_names_differ_only_in_punctuation_are_different_examples():
    corpus = Corpus(["/a/1_12.png", "/a/11_2.png", "/a/112.png"], {"kind": ["x", "x", "y"]}, medium="images")
    relation = mine("label:kind", corpus, MiningConfig())
    assert relation.positives[0].tolist() == [1]
    assert relation.unlike(np.array([0]), np.array([2]))


@pytest.mark.parametrize("criterion", ["overlap", "length", "tree", "embedding:any", "meaning"])
def test_criteria_of_text_refuse_other_media(criterion):
    with pytest.raises(
        InputError, match=r"needs text, and these examples are audio. Choose from: label:COLUMN"
    ):
        mine(criterion, Corpus(["/a.wav", "/b.wav"], medium="audio"), MiningConfig())
