"""Diagonal Gaussians: what an encoder says about an example."""

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias

import torch
from torch import Tensor
from torch.distributions import Normal

from polarized_vae.support.errors import InputError

# A unit is active when its mean varies this much across examples (Burda et al. 2016).
ACTIVE_VARIANCE = 0.01


class Gaussian(NamedTuple):
    mean: Tensor  # [..., size]
    log_variance: Tensor  # [..., size]

    @classmethod
    def of(cls, codes: "Codes") -> "Gaussian":
        """A plain tensor is taken as means, with unit variance. Refuses what is not `Codes`."""
        if isinstance(codes, Tensor):
            return cls(codes, torch.zeros_like(codes))
        if isinstance(codes, Normal):
            return cls(codes.loc, 2 * codes.scale.log())
        if not (isinstance(codes, Gaussian) and all(isinstance(part, Tensor) for part in codes)):
            raise InputError(
                f"Codes cannot be a {type(codes).__name__}. Give a tensor, a torch.distributions.Normal, "
                "or Gaussian(mean, log_variance) of tensors."
            )
        if codes.mean.shape != codes.log_variance.shape:
            raise InputError(
                f"A Gaussian has means {list(codes.mean.shape)} and log variances "
                f"{list(codes.log_variance.shape)}. Give both one shape."
            )
        return codes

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


Codes: TypeAlias = Tensor | Gaussian | Normal
