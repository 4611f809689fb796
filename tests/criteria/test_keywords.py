import math

import numpy as np
import pytest

from polarized_vae.config import MiningConfig
from polarized_vae.criteria import NothingMined, mine
from polarized_vae.data import Corpus
from polarized_vae.recipes.choosing import DataProfile, default_recipe


def reference_cosines(texts):
    sets = [set(text.split()) for text in texts]

    def weight(words):
        return sum(min(3, math.log((len(sets) + 1) / sum(word in own for own in sets))) for word in words)

    return np.array([[weight(a & b) / math.sqrt(weight(a) * weight(b)) for b in sets] for a in sets])


def test_a_positive_shares_content_words_where_overlap_takes_a_near_copy():
    corpus = Corpus(
        [
            "a juggler rides a unicycle down the long street",
            "a juggler rides a unicycle down the long road",
            "juggler rides unicycle",
            "the cook tastes a soup",
        ]
    )
    assert mine("overlap", corpus, MiningConfig(alike=20)).positives[0].tolist() == [1]
    relation = mine("keywords", corpus, MiningConfig())
    assert relation.positives[0].tolist() == [2]
    assert relation.unlike(np.array([0]), np.arange(4)).tolist() == [[False, False, False, True]]


def test_positives_and_negatives_keep_to_their_thresholds_in_any_case_and_punctuation():
    rng = np.random.default_rng(0)
    drawn = (rng.zipf(1.5, rng.integers(2, 12)) % 50 for _ in range(60))
    texts = list(dict.fromkeys(" ".join(f"w{word}" for word in words) for words in drawn))
    typed = [*texts, *(text.upper() + "." for text in texts)]
    relation = mine("keywords", Corpus(typed), MiningConfig(alike=0.45, unlike=0.2))
    cosines, everyone = np.tile(reference_cosines(texts), (2, 2)), np.arange(len(typed))
    lengths = np.array([len(text.split()) for text in typed])
    differ = np.maximum.outer(lengths, lengths) >= 1.7 * np.minimum.outer(lengths, lengths)
    positive, alike = relation.positives.contains(everyone, everyone), (cosines >= 0.45) & differ
    assert not (positive & ~alike).any()
    assert positive.any(1).sum() >= 0.9 * alike.any(1).sum() > 0
    assert (relation.unlike(everyone, everyone) == (cosines <= 0.2)).all()
    assert -relation.distance(everyone, everyone) == pytest.approx(cosines)


@pytest.mark.parametrize("texts", [["a dog runs", "a dog runs off"], ["a dog"], ["?", "!!", "..."]])
def test_texts_of_one_length_are_refused_with_the_criterion_that_suits_them(texts):
    with pytest.raises(NothingMined, match=r"1\.7 times as many words.*'overlap'"):
        mine("keywords", Corpus(texts), MiningConfig())


def test_it_counts_as_meaning_when_a_recipe_is_chosen():
    assert default_recipe(DataProfile(), {"content": "keywords", "shape": "tree"}) == "strong"
