import math
from contextlib import nullcontext

import numpy as np
import pytest
import torch

from polarized_vae.config import SubspaceConfig
from polarized_vae.model.network import Subspace
from polarized_vae.proximity import PROXIMITIES, Gaussian
from polarized_vae.recipes import resolve_config
from polarized_vae.text.encoder import LSTMEncoder
from polarized_vae.training.batches import Batches, Tuples
from polarized_vae.training.dataset import prepare
from polarized_vae.training.loop import new_network
from polarized_vae.training.objective import Objective, kl_share
from polarized_vae.training.proximity_loss import choose_negatives, proximity_loss
from polarized_vae.training.step import Learner


def subspace_with(**settings):
    config = SubspaceConfig(**settings)
    return Subspace(config, LSTMEncoder(config.encoder, 3))


def random_tuples(seed):
    torch.manual_seed(seed)
    unlike = np.random.default_rng(seed).random((6, 12)) < 0.3
    unlike[:, 0] = True
    posteriors = Gaussian(*(0.5 * torch.randn(2, 12, 4, dtype=torch.float64)).requires_grad_())
    return posteriors, Tuples(np.arange(1, 7), np.arange(6, 12), unlike, np.full(6, -1))


@pytest.mark.parametrize("proximity", PROXIMITIES)
@pytest.mark.parametrize(("negatives_from", "negatives"), [("random", 12), ("nearest", 2)])
@pytest.mark.parametrize("margin", [0.02, 1.0])
def test_the_loss_equals_a_naive_loop_with_a_hinge_for_each_anchor(
    proximity, negatives_from, negatives, margin
):
    subspace = subspace_with(
        proximity=proximity, margin=margin, negatives=negatives, negatives_from=negatives_from
    )
    posteriors, tuples = random_tuples(0)

    def distance(left, right):
        return PROXIMITIES[proximity](posteriors.at(left), posteriors.at(right))

    hinges = []
    for anchor, positive, unlike in zip(tuples.anchors, tuples.positives, tuples.unlike, strict=True):
        to_negatives = sorted(distance(anchor, row) for row in np.flatnonzero(unlike))[:negatives]
        hinges.append(max(0, margin + distance(anchor, positive) - sum(to_negatives) / len(to_negatives)))
    naive, ours = sum(hinges) / len(hinges), proximity_loss(subspace, posteriors, tuples)
    torch.testing.assert_close(ours, naive)
    torch.testing.assert_close(*(torch.autograd.grad(loss, posteriors.mean) for loss in (ours, naive)))


@pytest.mark.parametrize("proximity", PROXIMITIES)
def test_infonce_equals_a_naive_loop(proximity):
    posteriors, tuples = random_tuples(0)
    losses = []
    for anchor, positive, unlike in zip(tuples.anchors, tuples.positives, tuples.unlike, strict=True):
        chances = {
            row: math.exp(-PROXIMITIES[proximity](posteriors.at(anchor), posteriors.at(row)).item() / 0.3)
            for row in {positive, *np.flatnonzero(unlike)}
        }
        losses.append(-math.log(chances[positive] / sum(chances.values())))
    subspace = subspace_with(proximity=proximity, loss="infonce", temperature=0.3)
    assert proximity_loss(subspace, posteriors, tuples).item() == pytest.approx(np.mean(losses))


def test_random_negatives_reach_every_valid_row_and_no_other():
    posteriors, tuples = random_tuples(1)
    chosen = np.zeros_like(tuples.unlike)
    for _ in range(60):
        rows, valid = choose_negatives(
            subspace_with(negatives=2), posteriors.at(tuples.anchors), posteriors, tuples
        )
        chosen[valid.nonzero()[:, 0], rows[valid]] = True
    assert (chosen == tuples.unlike).all()


def test_a_mined_negative_is_always_chosen():
    posteriors, tuples = random_tuples(1)
    tuples.mined[:] = 0
    subspace = subspace_with(negatives=1, negatives_from="nearest")
    assert not choose_negatives(subspace, posteriors.at(tuples.anchors), posteriors, tuples)[0].any()


def test_the_kl_weight_follows_the_authors_sigmoid_and_then_stays():
    for step in (0, 1000, 2500, 4999):
        assert kl_share(step, 5000) == pytest.approx(1 / (1 + math.exp(-0.0025 * (step - 2500))))
    assert kl_share(5000, 5000) == kl_share(10**6, 5000) == kl_share(0, 0) == 1


@pytest.fixture(scope="module")
def dataset(small_grammar):
    return prepare(small_grammar.train, small_grammar.dev, [], resolve_config("demo"))


def loss_and_gradients(dataset, *settings, share=1.0):
    config = resolve_config("demo", settings=settings)
    network = new_network(dataset, config)
    loss, _ = Objective(network)(Batches(dataset.train, config)[0], share)
    loss.backward()
    return loss.item(), {name: part.mean.weight.grad for name, part in network.by_name.items()}


def test_a_criterion_shapes_only_its_own_subspace(dataset):
    _, weak = loss_and_gradients(dataset, "subspaces.syntax.weight=1")
    _, strong = loss_and_gradients(dataset, "subspaces.syntax.weight=50")
    assert weak["semantics"].equal(strong["semantics"])
    assert not weak["syntax"].allclose(strong["syntax"])


def test_each_subspace_pays_its_own_annealed_kl(dataset):
    config = resolve_config("demo")
    anchors = Batches(dataset.train, config)[0].anchors
    kl = new_network(dataset, config).by_name["syntax"](anchors).kl_to_prior().mean().item()
    light, heavy = (
        loss_and_gradients(dataset, f"subspaces.syntax.kl_weight={w}", share=0.5)[0] for w in (1, 3)
    )
    assert heavy - light == pytest.approx(0.5 * 2 * kl, rel=1e-4)


def test_bf16_gives_nearly_the_fp32_gradients(dataset, monkeypatch):
    monkeypatch.setattr("polarized_vae.text.layers.products._SMALL", 0)
    gradients = []
    for precision in ("fp32", "bf16"):
        settings = [
            f"training.precision={precision}",
            "training.batch_size=8",
            "subspaces.*.negatives_from=random",
        ]
        config = resolve_config("demo", settings=[*settings, "decoder.dropout=0"])
        learner = Learner(Objective(new_network(dataset, config)), config.training)
        learner.backward(Batches(dataset.train, config)[0], 0)
        gradients.append(torch.cat([parameter.grad.flatten() for parameter in learner.network.parameters()]))
    assert 0 < (gradients[0] - gradients[1]).norm() < 0.05 * gradients[0].norm()


def test_the_accelerator_route_reads_nothing_back_from_its_device(dataset, monkeypatch):
    """Meta tensors hold no values, so any use of one on the host raises."""
    monkeypatch.setattr(torch, "autocast", lambda *_, **__: nullcontext())  # it does not know that device
    config = resolve_config("demo", settings=["training.batch_size=4"])
    network = new_network(dataset, config).to("meta")
    Objective(network)(Batches(dataset.train, config)[0], 1.0)[0].backward()
    assert all(parameter.grad.is_meta for parameter in network.parameters())
