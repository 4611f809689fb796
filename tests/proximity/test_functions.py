import math

import numpy as np
import pytest
import torch
from scipy.spatial.distance import cosine as scipy_cosine
from torch.distributions import Independent, Normal, kl_divergence

from polarized_vae.proximity import PROXIMITIES, Gaussian, proximity_named
from polarized_vae.support.errors import InputError

every_function = pytest.mark.parametrize("name", PROXIMITIES)
seeds = pytest.mark.parametrize("seed", range(4))


def two_gaussians(seed, *shape):
    torch.manual_seed(seed)
    return [Gaussian(*(0.7 * torch.randn(2, *shape, dtype=torch.float64))) for _ in range(2)]


def as_torch(gaussian):
    return Independent(Normal(gaussian.mean, (gaussian.log_variance / 2).exp()), 1)


def on_a_grid(*gaussians):
    """Each density's mass in the cells of a grid over the plane."""
    axis = torch.linspace(-14, 14, 401, dtype=torch.float64)
    points = torch.cartesian_prod(axis, axis)
    return [as_torch(gaussian).log_prob(points).exp() * (axis[1] - axis[0]) ** 2 for gaussian in gaussians]


@seeds
def test_cosine_is_half_of_scipys_cosine_distance(seed):
    p, q = two_gaussians(seed, 5)
    assert PROXIMITIES["cosine"](p, q) == pytest.approx(scipy_cosine(p.mean, q.mean) / 2)


@seeds
def test_kl_equals_torch_distributions(seed):
    p, q = two_gaussians(seed, 3, 5)
    torch.testing.assert_close(PROXIMITIES["kl"](p, q), kl_divergence(as_torch(p), as_torch(q)))
    prior = Gaussian(*torch.zeros(2, 3, 5))
    torch.testing.assert_close(p.kl_to_prior(), kl_divergence(as_torch(p), as_torch(prior)))


@seeds
def test_hellinger_equals_its_integral(seed):
    p, q = two_gaussians(seed, 2)
    mass_p, mass_q = on_a_grid(p, q)
    integral = 0.5 * (mass_p.sqrt() - mass_q.sqrt()).square().sum()
    assert PROXIMITIES["hellinger"](p, q) == pytest.approx(float(integral), rel=1e-5)


def test_hellinger_loses_its_gradient_over_many_dimensions_unless_it_is_averaged():
    mean, zeros = torch.full((64,), 2.0, requires_grad=True), torch.zeros(64)
    whole, averaged = (
        torch.autograd.grad(PROXIMITIES[name](Gaussian(mean, zeros), Gaussian(zeros, zeros)), mean)[0].sum()
        for name in ("hellinger", "mean_hellinger")
    )
    assert whole < 1e-9
    torch.testing.assert_close(averaged, torch.tensor(-0.5).exp() / 2)


@seeds
def test_js_equals_its_integral(seed):
    p, q = two_gaussians(seed, 2)
    masses = [mass.clamp(min=1e-150) for mass in on_a_grid(p, q)]
    middle = (masses[0] * masses[1]).sqrt()
    integral = sum((mass * (mass / middle * middle.sum()).log()).sum() for mass in masses) / 2
    assert PROXIMITIES["js"](p, q) == pytest.approx(float(integral), rel=1e-5)


@seeds
def test_mmd_equals_its_monte_carlo_estimate(seed):
    p, q = two_gaussians(seed, 3)

    def kernel(left, right):
        x, y = as_torch(left).sample((200_000,)), as_torch(right).sample((200_000,))
        return float((-(x - y).square().sum(1) / (2 * 3)).exp().mean())

    assert PROXIMITIES["mmd"](p, q) == pytest.approx(
        kernel(p, p) + kernel(q, q) - 2 * kernel(p, q), abs=0.005
    )


@every_function
def test_a_posterior_is_at_no_distance_from_itself(name):
    p, _ = two_gaussians(0, 4, 6)
    assert PROXIMITIES[name](p, p).abs().max() < 1e-9


@every_function
def test_broadcasting_gives_every_pair(name):
    p, q = two_gaussians(0, 4, 6)
    one_by_one = [[PROXIMITIES[name](p.at(i), q.at(j)) for j in range(4)] for i in range(4)]
    np.testing.assert_allclose(PROXIMITIES[name](p.at((slice(None), None)), q.at(None)), one_by_one)


@every_function
@pytest.mark.parametrize(
    "values",
    [
        (0, 0, 0, 0),
        (1, -16, 1, -16),
        (1, 16, 1, 16),
        (-1e3, -16, 1e3, -16),
        (-1e3, 16, 1e3, -16),
        (0, -16, 1e3, 16),
    ],
)
def test_gradients_are_finite_at_equal_and_at_far_apart_posteriors(name, values):
    parts = [torch.full((64,), float(value), requires_grad=True) for value in values]
    distance = PROXIMITIES[name](Gaussian(*parts[:2]), Gaussian(*parts[2:]))
    gradients = torch.autograd.grad(distance, parts, materialize_grads=True)
    assert math.isfinite(distance.item())
    assert all(gradient.isfinite().all() for gradient in gradients)


def test_samples_have_the_posteriors_mean_and_variance():
    posterior = Gaussian(torch.full((100_000,), 2.0), torch.full((100_000,), math.log(9)))
    draws = posterior.sample(torch.Generator().manual_seed(0))
    assert (draws.mean(), draws.std()) == pytest.approx((2, 3), abs=0.03)


def test_a_unit_is_active_when_its_mean_varies():
    means = torch.tensor([[5.0, 0.0, 0.0], [5.0, 0.1, 1.0]])
    assert Gaussian(means, torch.zeros(2, 3)).active_units() == 1


def test_an_unknown_function_is_refused_with_the_nearest():
    with pytest.raises(InputError, match="Did you mean 'hellinger'"):
        proximity_named("helinger")
