"""The paper's objective (eq. 1 and 5)."""

import math

import numpy as np
import torch
from torch import Tensor, nn

from polarized_vae.model.network import Network
from polarized_vae.training.batches import Batch
from polarized_vae.training.proximity_loss import proximity_loss

# Over the paper's 5,000 steps, this is the authors' slope of 0.0025.
_STEEPNESS = 12.5


def kl_share(step: int, anneal_steps: int) -> float:
    """How much of its KL weight each subspace bears: a sigmoid from 0 to 1, then 1."""
    return 1.0 if step >= anneal_steps else 1 / (1 + math.exp(-_STEEPNESS * (step / anneal_steps - 0.5)))


class Objective(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, batch: Batch, kl_share: float) -> tuple[Tensor, Tensor]:
        """The loss, and the part of it that is reconstruction."""
        anchors = slice(len(batch.anchors))
        codes, regularisers = [], []
        for name, subspace in self.network.by_name.items():
            posteriors = subspace(batch.inputs[name])
            samples = posteriors.sample()
            codes.append(samples[anchors])

            kl = posteriors.at(anchors).kl_to_prior().mean()
            regularisers.append(kl_share * subspace.config.kl_weight * kl)
            if name in batch.tuples and subspace.config.polarized:
                compared = (
                    posteriors._replace(mean=samples) if subspace.config.compare == "samples" else posteriors
                )
                regularisers.append(
                    subspace.config.weight * proximity_loss(subspace, compared, batch.tuples[name])
                )

        reconstruction = self.network.decoder(
            torch.cat(codes, 1), batch.anchors, np.random.default_rng(batch.seed)
        )
        return reconstruction + sum(regularisers), reconstruction.detach()
