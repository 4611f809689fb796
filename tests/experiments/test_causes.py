import torch

from experiments.paper.causes import per_dimension_hellinger
from experiments.paper.keywords import with_keyword_positives
from polarized_vae.config import MiningConfig
from polarized_vae.criteria import mine
from polarized_vae.data import Corpus
from polarized_vae.proximity import Gaussian
from polarized_vae.proximity.hellinger import hellinger


def test_hellinger_loses_its_gradient_over_many_dimensions_unless_it_is_averaged():
    mean, zeros = torch.full((64,), 2.0, requires_grad=True), torch.zeros(64)
    whole, averaged = (
        torch.autograd.grad(distance(Gaussian(mean, zeros), Gaussian(zeros, zeros)), mean)[0].sum()
        for distance in (hellinger, per_dimension_hellinger)
    )
    assert whole < 1e-9
    torch.testing.assert_close(averaged, torch.tensor(-0.5).exp() / 2)


def test_a_keyword_positive_shares_rare_words_and_is_not_a_near_copy():
    corpus = Corpus(
        [
            "a juggler rides a unicycle down the long street",
            "a juggler rides a unicycle down the long road",
            "juggler rides unicycle",
            "the cook tastes a soup",
        ]
    )
    overlap = mine("overlap", corpus, MiningConfig(alike=20))
    assert overlap.positives[0].tolist() == [1]
    assert with_keyword_positives(overlap, corpus).positives[0].tolist() == [2]
