import json

import numpy as np
import pytest

from polarized_vae.config import MiningConfig
from polarized_vae.data import Corpus, corpus_from
from polarized_vae.evaluation import Unavailable, leak_matrix
from polarized_vae.evaluation.probes.probe import CodePairs, pair_auc
from polarized_vae.syntax.words import split_words


def test_a_leak_of_length_shows_and_noise_scores_chance(stand_in, noise, sentences):
    def leaky(sentence):
        return np.append(noise(sentence, 15), len(split_words(sentence)) / 10)

    # Wide enough to memorise the sentences that the probe is fitted on.
    model = stand_in(leaky=leaky, blind=lambda sentence: noise(sentence, 200))
    leak = json.loads(json.dumps(leak_matrix(model, Corpus.from_texts(sentences[:600]), {})))
    assert leak["auc"]["length"]["leaky"] > 0.95
    assert leak["auc"]["tree"]["leaky"] > 0.9
    assert leak["length_r2"]["leaky"] > 0.99
    assert leak["length_r2"]["blind"] < 0.05
    assert all(abs(auc["blind"] - 0.5) < 0.08 for auc in leak["auc"].values())


def test_the_probe_finds_a_quiet_direction_that_distance_misses():
    rng = np.random.default_rng(0)
    rotation = np.linalg.qr(rng.normal(size=(64, 64)))[0]

    def draw():
        left, right, alike = rng.normal(size=(2000, 64)), rng.normal(size=(2000, 64)), rng.random(2000) < 0.5
        right[alike, 0] = left[alike, 0]
        left[:, 0] *= 0.2
        right[:, 0] *= 0.2
        return CodePairs(left @ rotation, right @ rotation, alike)

    held_out = draw()
    distances = np.linalg.norm(held_out.left - held_out.right, axis=1)
    assert np.mean(distances[held_out.alike, None] < distances[~held_out.alike]) < 0.55
    assert pair_auc(draw(), held_out) > 0.9


def test_a_collapsed_subspace_scores_chance(stand_in, sentences):
    leak = leak_matrix(stand_in(dead=lambda _: np.zeros(4)), Corpus.from_texts(sentences[:120]), {})
    assert leak["auc"]["length"] == {"dead": 0.5}


def test_pairs_survive_the_cut_and_the_split_so_entailment_is_probed(stand_in, noise, sentences):
    texts = sentences[:1000]
    pairs = {
        "premise": texts,
        "hypothesis": [f"Yes: {text}" for text in texts],
        "label": ["entailment"] * 1000,
    }
    corpus = corpus_from(pairs)
    model = stand_in(knows=lambda s: noise(s.removeprefix("Yes: "), 8), blind=lambda s: noise(s, 8))
    leak = leak_matrix(model, corpus, {}, max_examples=200)
    assert leak["examples"] == 200
    assert leak["auc"]["entailment"]["knows"] > 0.99
    assert leak["auc"]["entailment"]["blind"] < 0.65


def test_a_criterion_that_cannot_be_mined_is_named_with_the_mend(stand_in, noise, sentences):
    criteria = dict.fromkeys(["entailment", "none"], MiningConfig())
    leak = leak_matrix(stand_in(only=lambda s: noise(s, 4)), Corpus.from_texts(sentences[:120]), criteria)
    assert "length" in leak["auc"]
    assert "--data" in leak["left_out"]["the probe for entailment"]
    assert "the probe for none" not in leak["left_out"]


def test_too_few_sentences_are_refused(stand_in, sentences):
    with pytest.raises(Unavailable, match="there are 5"):
        leak_matrix(stand_in(), Corpus.from_texts(sentences[:5]), {})
