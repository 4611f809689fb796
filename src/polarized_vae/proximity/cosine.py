import torch
from torch import Tensor
from torch.nn.functional import normalize

from polarized_vae.proximity.gaussian import Gaussian


def cosine(p: Gaussian, q: Gaussian) -> Tensor:
    """Eq. 3: half of one minus the cosine between the means, in [0, 1]."""
    # einsum turns the all-pairs case into one matrix product.
    directions = normalize(p.mean, dim=-1, eps=1e-6), normalize(q.mean, dim=-1, eps=1e-6)
    return 0.5 * (1 - torch.einsum("...d,...d->...", *directions))
