"""Diagonal Gaussians: what an encoder says about an example."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import torch
from torch import Tensor

# A unit is active when its mean varies this much across examples (Burda et al. 2016).
ACTIVE_VARIANCE = 0.01


class Gaussian(NamedTuple):
    mean: Tensor  # [..., size]
    log_variance: Tensor  # [..., size]

    @classmethod
    def concatenate(cls, parts: Iterable["Gaussian"]) -> "Gaussian":
        return cls(*(torch.cat(tensors) for tensors in zip(*parts, strict=True)))

    def at(self, index: Any) -> "Gaussian":
        return Gaussian(self.mean[index], self.log_variance[index])

    def sample(self, generator: torch.Generator | None = None) -> Tensor:
        noise = torch.empty_like(self.mean).normal_(generator=generator)
        return self.mean + noise * (0.5 * self.log_variance).exp()

    def kl_to_prior(self) -> Tensor:
        """KL divergence from the standard normal, in nats: [...]."""
        return 0.5 * (self.mean.square() + self.log_variance.exp() - 1 - self.log_variance).sum(-1)

    def active_units(self) -> int:
        return int((self.mean.var(0, correction=0) > ACTIVE_VARIANCE).sum())
