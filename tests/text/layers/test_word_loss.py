import numpy as np
import pytest
import torch
from torch.nn.functional import cross_entropy

from polarized_vae.text.layers import word_loss as module
from polarized_vae.text.layers.word_loss import WordSampler, word_loss

COUNTS = 100_000 // np.arange(1, 501)


def problem():
    torch.manual_seed(0)
    output = torch.nn.Linear(8, len(COUNTS))
    output.bias.data = torch.tensor(np.log(COUNTS), dtype=torch.float32)
    return torch.randn(30, 8, requires_grad=True), output, np.random.default_rng(0).integers(500, size=30)


def test_the_chunked_loss_and_its_gradients_equal_torchs(monkeypatch):
    monkeypatch.setattr(module, "_CPU_LOGITS", 7 * len(COUNTS))
    states, output, targets = problem()
    ours = word_loss(states, output, targets, None, np.random.default_rng(0))
    plain = cross_entropy(output(states), torch.tensor(targets), reduction="sum")
    torch.testing.assert_close(ours, plain)
    inputs = [states, *output.parameters()]
    torch.testing.assert_close(torch.autograd.grad(3 * ours, inputs), torch.autograd.grad(3 * plain, inputs))


def test_the_sampled_loss_and_its_gradient_are_right_on_average():
    states, output, targets = problem()
    sampler, rng = WordSampler(COUNTS, 100), np.random.default_rng(0)
    sampled = sum(word_loss(states, output, targets, sampler, rng) for _ in range(400)) / 400
    exact = word_loss(states, output, targets, None, rng)
    assert sampled.item() == pytest.approx(exact.item(), rel=1e-3)
    ours, theirs = (torch.autograd.grad(loss, output.weight)[0] for loss in (sampled, exact))
    assert (ours - theirs).norm() < 0.01 * theirs.norm()


@pytest.mark.parametrize("size", [1, 100, 499, 500, 900])
def test_the_sample_has_the_size_asked_for_and_holds_every_target(size):
    sampler = WordSampler(COUNTS, size)
    assert sampler.chances.sum() == pytest.approx(min(size, 500))
    assert {3, 498} <= set(sampler.draw(np.array([3, 498]), np.random.default_rng(0))[0])
