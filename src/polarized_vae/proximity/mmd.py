from torch import Tensor

from polarized_vae.proximity.gaussian import Gaussian


def mmd(p: Gaussian, q: Gaussian) -> Tensor:
    """Squared maximum mean discrepancy, in [0, 2], under the kernel exp(-|x - y|² / (2 size)).

    The bandwidth grows with the subspace, so two draws from the prior are as near at any size.
    """
    return _expected_kernel(p, p) + _expected_kernel(q, q) - 2 * _expected_kernel(p, q)


def _expected_kernel(p: Gaussian, q: Gaussian) -> Tensor:
    size = p.mean.shape[-1]
    widening = 1 + (p.log_variance.exp() + q.log_variance.exp()) / size
    return (-0.5 * (widening.log() + (p.mean - q.mean).square() / (size * widening)).sum(-1)).exp()
