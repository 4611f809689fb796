import numpy as np
import pytest

from polarized_vae.evaluation import reconstruction_bleu, score_latents


def test_correlations_are_numpys_on_the_first_thousand_for_every_two_subspaces(stand_in, noise, sentences):
    model = stand_in(
        a=lambda s: noise(s, 3), b=lambda s: noise(s + "b", 2) - noise(s, 2), c=lambda s: noise(s + "c", 4)
    )
    correlations = score_latents(model, sentences[:1200])["correlations"]
    assert [entry["between"] for entry in correlations] == [["a", "b"], ["a", "c"], ["b", "c"]]
    for entry in correlations:
        left, right = (np.array(list(map(model.coders[name], sentences[:1000]))) for name in entry["between"])
        pearson = np.abs([np.corrcoef(x, y)[0, 1] for x in left.T for y in right.T])
        assert (entry["max"], entry["mean"]) == pytest.approx((pearson.max(), pearson.mean()))


def test_a_collapsed_subspace_has_no_active_units_and_no_correlation(stand_in, noise, sentences):
    latents = score_latents(
        stand_in(live=lambda s: noise(s, 3), dead=lambda _: np.full(2, 2.0)), sentences[:50]
    )
    assert latents["subspaces"]["dead"] == {"dimensions": 2, "kl": pytest.approx(4), "active_units": 0}
    assert latents["subspaces"]["live"]["active_units"] == 3
    assert latents["correlations"][0]["max"] == 0


def test_reconstruction_bleu_ignores_case_but_not_lost_words(stand_in):
    model, sentence = stand_in(), "One two three four five six seven eight"
    model.reconstruct = lambda texts: [text.lower() for text in texts]
    assert reconstruction_bleu(model, [sentence]) == 100
    model.reconstruct = lambda texts: ["one two three four"]
    assert reconstruction_bleu(model, [sentence]) == pytest.approx(100 / np.e)
