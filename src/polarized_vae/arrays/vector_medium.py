"""A model of vectors that can erase a subspace from them."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from polarized_vae.arrays import erasers
from polarized_vae.arrays.medium import ArrayMedium
from polarized_vae.arrays.vectors import VectorCodec
from polarized_vae.config import Config
from polarized_vae.model.inputs import Example
from polarized_vae.support.errors import InputError


class VectorMedium(ArrayMedium):
    FORMAT_VERSION = 2
    FILES = (*ArrayMedium.FILES, erasers.FILE)
    codec: VectorCodec

    @classmethod
    def load(cls, folder: Path, config: Config) -> VectorCodec:
        codec = cls.codec_type(config).load(folder)
        assert isinstance(codec, VectorCodec)
        codec.erasers = erasers.load_erasers(folder)
        return codec

    def save(self, folder: Path) -> None:
        super().save(folder)
        erasers.save_erasers(folder, self.codec.erasers)

    def vectors(self, examples: Sequence[Example]) -> Sequence[Example]:
        """The examples as the codec takes them."""
        return examples

    def erase(self, examples: Sequence[Example], choices: Sequence[Sequence[str]]) -> list[np.ndarray]:
        for names in choices:
            for name in names:
                self._require_eraser(name)
        return self.codec.erase(self.vectors(examples), choices)

    def _require_eraser(self, name: str) -> None:
        if name in self.codec.erasers:
            return
        if self.config.subspaces[name].criterion == "none":
            cause = "It has no criterion. Name a subspace that has one."
        elif self.codec.layout.length > erasers.MAX_LENGTH:
            cause = f"Its vectors have over {erasers.MAX_LENGTH:,} numbers. Reduce them, and train again."
        elif not self.config.erasure:
            cause = "Train again without erasure=null."
        else:
            cause = "Its alike training examples shared no direction. Train on more of them."
        raise InputError(f"The subspace '{name}' cannot be erased. {cause}")
