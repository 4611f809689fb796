"""Starting a run from a trained model."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import torch

from polarized_vae.config import Config
from polarized_vae.model import folder
from polarized_vae.model.card import model_card
from polarized_vae.model.media import medium_of
from polarized_vae.model.medium import Codec
from polarized_vae.model.network import Network
from polarized_vae.support.errors import InputError
from polarized_vae.text.copying.bank import Bank
from polarized_vae.training.dataset import Dataset

_FROM_THE_DATA = ("prototypes", "stored_giveaways")  # found anew, as the values may differ
_BY_WORD = ("embedding.weight", "decoder.output.weight", "decoder.output.bias", "decoder.content_words")


@dataclass(frozen=True)
class Initial:
    config: Config
    codec: Codec
    network: Network
    bank: Bank | None
    card: bytes | None

    @classmethod
    def read(cls, source: str | Path) -> Self:
        return cls(*folder.read_model(source))

    def inherited_by(self, dataset: Dataset, config: Config) -> Dataset:
        """The bank stays, since little new data has few structures. The card keeps the old credits."""
        card = model_card(config, medium_of(config, dataset.codec).describe()).encode()
        if self.card:
            quoted = b"".join(b"> " + line for line in self.card.splitlines(keepends=True))
            card += b"\nIt was fine-tuned from a model with this card:\n\n" + quoted
        return replace(dataset, bank=self.bank, card=card)

    @torch.no_grad()
    def copy_into(self, network: Network) -> None:
        """New words keep their fresh rows. Refuses a network of another shape."""
        old, new = (
            {
                key: value
                for key, value in each.state_dict().items()
                if not any(map(key.count, _FROM_THE_DATA))
            }
            for each in (self.network, network)
        )
        for key in old | new:
            kept = slice(len(old[key])) if key in old and key.endswith(_BY_WORD) else ...
            if key not in old or key not in new or new[key][kept].shape != old[key].shape:
                raise InputError(
                    f"The settings change the shape of the model to fine-tune, at {key}. "
                    "Keep its kinds and sizes, or train a new one without --init."
                )
            new[key][kept] = old[key]
