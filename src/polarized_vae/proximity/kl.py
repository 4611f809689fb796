from torch import Tensor

from polarized_vae.proximity.gaussian import Gaussian


def kl(p: Gaussian, q: Gaussian) -> Tensor:
    """KL(p || q) in nats, where p is the anchor. Unbounded."""
    log_ratio = p.log_variance - q.log_variance
    shift = (p.mean - q.mean).square() * (-q.log_variance).exp()
    return 0.5 * (log_ratio.exp() - 1 - log_ratio + shift).sum(-1)
