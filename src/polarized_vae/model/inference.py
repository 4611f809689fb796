"""Examples to posteriors, sorted and batched."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor

from polarized_vae.config import Decoding
from polarized_vae.model.inputs import Inputs
from polarized_vae.model.network import Network
from polarized_vae.proximity import Gaussian

_BATCH = 256


@torch.no_grad()
def posterior(network: Network, name: str, inputs: Inputs) -> Gaussian:
    """On the CPU. A blank example gets the prior."""
    subspace = network.by_name[name]
    result = Gaussian(*torch.zeros(2, len(inputs), subspace.config.size))
    order = np.argsort(inputs.lengths, kind="stable")[np.count_nonzero(inputs.lengths == 0) :]
    for start in range(0, len(order), _BATCH):
        rows = order[start : start + _BATCH]
        result.mean[rows], result.log_variance[rows] = (part.cpu() for part in subspace(inputs.select(rows)))
    return result


def code(
    network: Network, name: str, inputs: Inputs, decoding: Decoding, generator: torch.Generator
) -> Tensor:
    found = posterior(network, name, inputs)
    return found.sample(generator) if decoding.sample_posterior else found.mean


def joined(codes: Mapping[str, Tensor]) -> Tensor:
    """What a decoder takes. `codes` are by subspace, in the model's order."""
    return torch.cat(list(codes.values()), 1)


def random_stream(decoding: Decoding) -> torch.Generator:
    """Without a seed of its own, decoding follows `torch.manual_seed`."""
    seed = int(torch.randint(2**32, ())) if decoding.seed is None else decoding.seed
    return torch.Generator().manual_seed(seed)
