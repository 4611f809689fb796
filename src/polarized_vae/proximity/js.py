import math

import torch
from torch import Tensor

from polarized_vae.proximity.gaussian import Gaussian
from polarized_vae.proximity.kl import kl


def js(p: Gaussian, q: Gaussian) -> Tensor:
    """Nielsen's geometric Jensen-Shannon divergence: mean KL to the normalised geometric mean. Unbounded."""
    share_of_p = torch.sigmoid(q.log_variance - p.log_variance)
    middle = Gaussian(
        q.mean + share_of_p * (p.mean - q.mean),
        math.log(2) - torch.logaddexp(-p.log_variance, -q.log_variance),
    )
    return 0.5 * (kl(p, middle) + kl(q, middle))
