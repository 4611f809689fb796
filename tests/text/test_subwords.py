import math

import numpy as np
import pytest
import torch

from polarized_vae.config import EncoderConfig
from polarized_vae.text import subwords
from polarized_vae.text.sequences import Sequences
from polarized_vae.text.subwords import SubwordEncoder, features_of


def typed(*texts):
    """Sentences whose words are all unknown to the vocabulary."""
    blank = Sequences.from_lists([0] * len(text.split()) for text in texts)
    words = np.array(" ".join(texts).split(), object)
    return Sequences(blank.ids, blank.starts, blank.lengths, {"word": words})


@pytest.fixture
def encoder():
    torch.manual_seed(0)
    return SubwordEncoder(EncoderConfig(embedding_size=128), 2)


def test_features_equal_a_naive_weighted_sum_in_any_batch(encoder):
    texts = ["the owl saw the Owl", "", "сова 猫 naïve", "x" * 500]
    encoder.adapt_to(typed(*texts))
    found = encoder(typed(*texts).select(np.array([3, 0, 1, 2])))
    for text, own in zip([texts[3], *texts[:3]], found, strict=True):
        total = torch.zeros(128)
        for code in (code for word in text.split() for code in features_of(word)):
            weight = encoder.log_weights[code % subwords._WEIGHTS].exp() * (-1 if code >= 2**31 else 1)
            total += weight * encoder.vectors[code // subwords._WEIGHTS % subwords._VECTORS]
        torch.testing.assert_close(own, encoder.norm(total), atol=1e-4, rtol=1e-4)


def test_weights_start_from_inverse_document_frequency(encoder):
    encoder.adapt_to(typed("the the owl", "The bee", "the bee"))
    for word, holders in {"the": 3, "bee": 2, "owl": 1, "yak": 0}.items():
        weight = encoder.log_weights[features_of(word)[0] % subwords._WEIGHTS].exp().item()
        assert weight == pytest.approx(1 + math.log(4 / (1 + holders)))


def test_unknown_words_count_by_their_spelling(encoder):
    anchor, inflected, other = encoder(typed("Zeppelin", "zeppelins", "marmalade"))
    assert torch.cosine_similarity(anchor, inflected, 0) > 0.5 > torch.cosine_similarity(anchor, other, 0)


def test_the_hash_that_stored_models_rely_on_stays():
    assert features_of("É") == features_of("e\u0301")
    assert features_of("owl")[0] == 2552300058
