"""Starting a run from a trained model."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import torch

from polarized_vae.config import Config
from polarized_vae.model import folder
from polarized_vae.model.card import model_card
from polarized_vae.model.inputs import Codec
from polarized_vae.model.media import medium_of, medium_type
from polarized_vae.model.network import Network
from polarized_vae.model.weights import stored_weights
from polarized_vae.support.errors import InputError
from polarized_vae.training.dataset import Dataset


@dataclass(frozen=True)
class Initial:
    config: Config
    codec: Codec
    network: Network
    card: bytes | None

    @classmethod
    def read(cls, source: str | Path) -> Self:
        return cls(*folder.read_model(source))

    def inherited_by(self, dataset: Dataset, config: Config) -> Dataset:
        """Gives the new model a card that keeps the old credits."""
        card = model_card(config, medium_of(config, dataset.codec).describe()).encode()
        if self.card:
            quoted = b"".join(b"> " + line for line in self.card.splitlines(keepends=True))
            card += b"\nIt was fine-tuned from a model with this card:\n\n" + quoted
        return replace(dataset, card=card)

    @torch.no_grad()
    def copy_into(self, network: Network, config: Config) -> None:
        """Rows that a weight has gained keep their fresh values. Refuses a network of another shape."""
        medium = medium_type(config)
        refitted = ("prototypes", *medium.REFITTED_WEIGHTS)  # the new data may have other values
        old, new = (
            {key: value for key, value in stored_weights(each).items() if not any(map(key.count, refitted))}
            for each in (self.network, network)
        )
        keys = list(old | new)
        if medium is not medium_type(self.config) and medium.SHARED_WEIGHTS:
            keys = [key for key in keys if key.startswith(medium.SHARED_WEIGHTS)]
        for key in keys:
            kept = slice(len(old[key])) if key in old and key.endswith(medium.GROWING_WEIGHTS) else ...
            if key not in old or key not in new or new[key][kept].shape != old[key].shape:
                raise InputError(
                    f"The settings change the shape of the model to fine-tune, at {key}. "
                    "Keep its kinds and sizes, or train a new one without --init."
                )
            new[key][kept] = old[key]
