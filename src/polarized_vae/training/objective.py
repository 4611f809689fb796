"""The paper's objective (eq. 1 and 5)."""

import math
from itertools import permutations

import numpy as np
import torch
from torch import Tensor, nn

from polarized_vae.config import MultitaskConfig
from polarized_vae.model.network import Network
from polarized_vae.support.devices import on
from polarized_vae.training.batches import Batch
from polarized_vae.training.independence import dependence
from polarized_vae.training.multitask import Multitask
from polarized_vae.training.proximity_loss import proximity_loss

# Over the paper's 5,000 steps, this is the authors' slope of 0.0025.
_STEEPNESS = 12.5


def kl_share(step: int, anneal_steps: int) -> float:
    """How much of its KL weight each subspace bears: a sigmoid from 0 to 1, then 1."""
    return 1.0 if step >= anneal_steps else 1 / (1 + math.exp(-_STEEPNESS * (step / anneal_steps - 0.5)))


class Objective(nn.Module):
    def __init__(self, network: Network, multitask: bool = True) -> None:
        super().__init__()
        self.network = network
        self.multitask = nn.ModuleList(
            Multitask(
                subspace.config.multitask if multitask else MultitaskConfig(),
                subspace.config.size,
                network.decoder,
            )
            for subspace in network.by_name.values()
        )

    def forward(self, batch: Batch, kl_share: float) -> tuple[Tensor, Tensor]:
        """The loss, and the part of it that is reconstruction."""
        rng = np.random.default_rng(batch.seed)
        codes, sources, regularisers, of_anchors = [], [], [], {}
        for (name, subspace), multitask in zip(self.network.by_name.items(), self.multitask, strict=True):
            config, posteriors = subspace.config, subspace(batch.inputs[name])
            samples, code_rows = posteriors.sample(), on(posteriors.mean.device, batch.code_rows[name])
            codes.append(samples[code_rows])
            of_anchors[name] = posteriors.mean[: len(batch.anchors)]
            if config.memory:
                sources.append(batch.inputs[name].select(batch.code_rows[name]))

            regularisers.append(kl_share * config.kl_weight * posteriors.kl_to_prior()[code_rows].mean())
            regularisers.append(multitask(samples[: len(batch.anchors)], batch.anchors, rng))
            if name in batch.tuples and config.polarized:
                compared = posteriors._replace(mean=samples) if config.compare == "samples" else posteriors
                regularisers.append(config.weight * proximity_loss(subspace, compared, batch.tuples[name]))

        regularisers += self._dependences(of_anchors)
        reconstruction = self.network.decoder(torch.cat(codes, 1), batch.anchors, rng, *sources)
        return reconstruction + sum(regularisers), reconstruction.detach()

    def _dependences(self, means: dict[str, Tensor]) -> list[Tensor]:
        configs = {name: subspace.config for name, subspace in self.network.by_name.items()}
        return [
            configs[name].independence * dependence(means[name], means[other])
            for name, other in permutations(configs, 2)
            if configs[name].independence and configs[other].polarized
        ]
