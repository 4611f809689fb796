import math

import torch
from torch import Tensor

from polarized_vae.proximity.gaussian import Gaussian


def hellinger(p: Gaussian, q: Gaussian) -> Tensor:
    """Squared Hellinger distance, in [0, 1]. Its root would have no gradient at equal posteriors."""
    log_variance = torch.logaddexp(p.log_variance, q.log_variance) - math.log(2)
    spread = 0.5 * log_variance - 0.25 * (p.log_variance + q.log_variance)
    shift = (p.mean - q.mean).square() * (-log_variance).exp() / 8
    return -torch.expm1(-(spread + shift).sum(-1))


def mean_hellinger(p: Gaussian, q: Gaussian) -> Tensor:
    """The mean of each dimension's own distance. Unlike `hellinger`, it keeps its gradient in a wide code."""
    return hellinger(p.at((..., None)), q.at((..., None))).mean(-1)
