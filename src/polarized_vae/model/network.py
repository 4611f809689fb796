"""Figure 1 of the paper: an encoder for each subspace, and one decoder for their joined codes."""

from collections.abc import Callable, Mapping
from typing import Any

import torch
from torch import Tensor, nn

from polarized_vae.config import Config, EncoderConfig, SubspaceConfig
from polarized_vae.model.inputs import Inputs
from polarized_vae.proximity import Gaussian, Proximity, proximity_named
from polarized_vae.proximity.custom import CUSTOM, AbsentProximity, CustomProximity
from polarized_vae.support.errors import InputError, unknown_choice

# Narrow posteriors at first let the decoder see the code before it learns to do without.
FIRST_LOG_VARIANCE = -4.0
LOG_VARIANCE_LIMIT = 16.0


class Subspace(nn.Module):
    prototypes: Tensor  # [2, values, size] means and log variances

    def __init__(self, config: SubspaceConfig, encoder: Any) -> None:
        super().__init__()
        self.config, self.encoder = config, encoder
        self.proximity: Proximity = (
            AbsentProximity() if config.proximity == CUSTOM else proximity_named(config.proximity)
        )
        self.mean = nn.Identity() if config.encoder.direct else nn.Linear(encoder.output_size, config.size)
        self.log_variance = nn.Linear(encoder.output_size, config.size)
        nn.init.constant_(self.log_variance.bias, FIRST_LOG_VARIANCE)
        if config.values:
            self.register_buffer("prototypes", torch.zeros(2, len(config.values), config.size))

    def forward(self, inputs: Inputs) -> Gaussian:
        features = self.encoder(inputs)
        log_variance = self.log_variance(features).float().clamp(-LOG_VARIANCE_LIMIT, LOG_VARIANCE_LIMIT)
        return Gaussian(self.mean(features).float(), log_variance)


class Network(nn.Module):
    def __init__(
        self,
        config: Config,
        encoder: Callable[[EncoderConfig], nn.Module],
        decoder: Callable[[int], nn.Module],
    ) -> None:
        super().__init__()
        self.by_name = {
            name: Subspace(subspace, encoder(subspace.encoder)) for name, subspace in config.subspaces.items()
        }
        # A list, since a ModuleDict refuses names such as "type" that a user may well choose.
        self.subspaces = nn.ModuleList(self.by_name.values())
        latent_size = sum(subspace.size for subspace in config.subspaces.values())
        self.decoder: Any = decoder(latent_size)

    def use_proximities(self, functions: Mapping[str, Any]) -> None:
        """Gives subspaces the user's functions that they were configured with."""
        for name, given in functions.items():
            if name not in self.by_name:
                raise unknown_choice("subspace", name, self.by_name)
            subspace = self.by_name[name]
            if subspace.config.proximity != CUSTOM:
                raise InputError(
                    f"'{name}' was trained with {subspace.config.proximity}. Give it no proximity function."
                )
            subspace.proximity = CustomProximity(name, given, subspace.config.size)
