import numpy as np
import pytest
import torch
from torch.nn.utils.rnn import PackedSequence

from experiments.paper import dss_vae, rows
from experiments.paper.dss_vae import BagOfWords, DssNetwork, DssObjective, linearise
from experiments.paper.gru import last_states
from polarized_vae.text.sequences import Layout, Sequences
from polarized_vae.training.batches import Batches
from polarized_vae.training.dataset import tokenized

CONFIG = rows.ROWS[rows.DSS_VAE].config(steps=1, seed=0)


@pytest.fixture(scope="module")
def gradients(small_grammar):
    """For one term of the loss: its gradient at each latent's head, and at each adversary."""
    dataset = tokenized(small_grammar.train, small_grammar.dev, [], CONFIG)
    trees = linearise(dataset.train.corpus.columns["tree"])

    def of(term):
        network = DssNetwork(dataset, trees, CONFIG)
        DssObjective(network, trees).terms(Batches(dataset.train, CONFIG)[0], 1.0)[term].backward()
        modules = {**network.encoder.heads, **network.adversaries}
        found = {name: next(module.parameters()).grad for name, module in modules.items()}
        return {name: gradient for name, gradient in found.items() if gradient is not None and gradient.any()}

    return of


@pytest.mark.parametrize(("term", "latent"), [("bag", "semantics"), ("tree", "syntax")])
def test_a_multitask_loss_trains_its_own_latent_only(gradients, term, latent):
    assert set(gradients(term)) == {latent}


@pytest.mark.parametrize(
    "term", ["tree_from_semantics", "bag_from_syntax", "sentence_from_semantics", "sentence_from_syntax"]
)
def test_an_adversary_learns_while_the_encoder_works_against_it_at_half_weight(gradients, term, monkeypatch):
    latent, opposing = term.split("_from_")[1], gradients(term)
    monkeypatch.setattr(dss_vae, "opposed", lambda code: code)
    helping = gradients(term)
    assert set(opposing) == {term, latent}
    torch.testing.assert_close(opposing[term], helping[term])
    torch.testing.assert_close(opposing[latent], -0.5 * helping[latent])


def test_a_linearised_tree_keeps_its_shape_and_drops_its_words():
    trees = linearise(
        ["(S (NP (DT a) (NN b)) (VB c))", "(S (NP (DT x) (NN y)) (VB z))", "(S (NP (DT a) (NN b) (VB c)))"]
    )
    assert trees.ids.reshape(3, 7).tolist() == [
        [2, 3, 4, 5, 6, 7, 6],
        [2, 3, 4, 5, 6, 7, 6],
        [2, 3, 4, 5, 7, 6, 6],
    ]


def test_the_bag_of_words_loss_is_cross_entropy_to_word_shares():
    bag, codes = BagOfWords(3, 4), torch.randn(2, 3)
    shares = torch.tensor([[0, 0, 1, 0], [0, 0, 1 / 3, 2 / 3]])
    expected = torch.nn.functional.cross_entropy(codes @ bag.weight.T + bag.bias, shares)
    torch.testing.assert_close(
        bag(codes, Sequences.from_lists([[2], [3, 2, 3]]), np.random.default_rng(0)), expected
    )


def test_the_shared_encoder_gives_a_sentence_the_same_code_in_any_batch():
    encoder, lists = dss_vae.SharedEncoder(9, CONFIG.subspaces), [[2, 3], [4, 5, 6, 7], [8], [2, 4, 6]]
    alone = torch.cat([encoder(Sequences.from_lists([ids]))["syntax"].mean for ids in lists])
    torch.testing.assert_close(encoder(Sequences.from_lists(lists))["syntax"].mean, alone)


def test_the_fast_gru_has_the_states_and_gradients_of_torchs():
    gru, layout = torch.nn.GRU(3, 4, num_layers=2, bidirectional=True), Layout(np.array([2, 5, 1, 3]))
    inputs, weights = torch.randn(11, 3, requires_grad=True), torch.randn(2, 4, 4)
    expected = gru(PackedSequence(inputs, torch.from_numpy(layout.sizes)))[1][-2:, np.argsort(layout.order)]
    found = last_states(gru, inputs, layout)
    torch.testing.assert_close(found, expected)
    torch.testing.assert_close(
        *(torch.autograd.grad(states, [inputs, *gru.parameters()], weights) for states in (found, expected))
    )
