"""Texts or images to a frozen backbone's vectors."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Self

import numpy as np

from polarized_vae.arrays.contents import digests
from polarized_vae.arrays.vectors import VectorCodec, VectorLayout
from polarized_vae.config import Config
from polarized_vae.data import Corpus
from polarized_vae.embeddings.downloads import backbone_folder
from polarized_vae.model.inputs import Example
from polarized_vae.support.cache import cached, fingerprint
from polarized_vae.support.devices import default_device, resolve_device
from polarized_vae.support.errors import ExampleError, InputError
from polarized_vae.support.progress import progress

_BACKBONES = {
    "text": "polarized_vae.embeddings.sentences:SentenceBackbone",
    "images": "polarized_vae.embeddings.images:ImageBackbone",
}
_CHUNKS = {"text": 1024, "images": 64}
_SAME_MODEL = 0.02  # the relative change in the probe's vector that another device may cause


class FeatureLayout(VectorLayout):
    revision: str | None = None  # the backbone's commit on the Hub
    probe: tuple[float, ...] = ()  # its vector for a fixed example, by which another model is noticed


class FeatureCodec(VectorCodec):
    """All numbers are scaled alike, which keeps the backbone's angles."""

    layout_type = FeatureLayout
    layout: FeatureLayout

    def _scale(self, variances: np.ndarray) -> np.ndarray:
        return np.full_like(variances, np.sqrt(variances.mean()))

    @classmethod
    def _lay_out(cls, examples: Sequence[Example], config: Config) -> FeatureLayout:
        return FeatureLayout(length=super()._lay_out(examples, config).length)


class Features:
    def __init__(self, medium: str, name: str, device: str = "auto") -> None:
        resolve_name(_BACKBONES[medium])  # a missing extra is refused before any download
        folder, self._medium = backbone_folder(name), medium
        self.revision = None if Path(name).expanduser().is_dir() else folder.name
        stamps = tuple(file.stat().st_mtime_ns for file in sorted(folder.rglob("*.safetensors")))
        self._key = (medium, str(folder.absolute()), stamps)
        self._device = str(resolve_device(device))
        self.probe = _loaded(*self._key, self._device)[1]

    @classmethod
    def as_trained(cls, medium: str, name: str, layout: FeatureLayout, device: str) -> Self:
        """Refuses a backbone that is no longer the one that `layout` was fitted to."""
        features = cls(
            medium, f"{name.partition('@')[0]}@{layout.revision}" if layout.revision else name, device
        )
        before, now = np.array(layout.probe), features.probe
        if before.shape != now.shape or np.linalg.norm(now - before) > _SAME_MODEL * np.linalg.norm(before):
            raise InputError(
                f"The backbone {name} gives other vectors than when this model was trained. "
                "Put the earlier one back, or train again."
            )
        return features

    def __call__(self, examples: Sequence[Example]) -> list[np.ndarray | None]:
        backbone, size = _loaded(*self._key, self._device)[0], _CHUNKS[self._medium]
        vectors = []
        with progress("Embedding", len(examples)) as advance:
            for start in range(0, len(examples), size):
                try:
                    vectors += backbone(chunk := examples[start : start + size])
                except ExampleError as error:
                    raise ExampleError(start + error.index, error.fault) from None
                advance(len(chunk))
        return vectors

    def of_corpus(self, corpus: Corpus, examples: Sequence[Example]) -> list[np.ndarray]:
        """Computed once, and then read from the cache."""
        contents = corpus.examples if self._medium == "text" else digests(corpus.examples, corpus.arrays)
        key = fingerprint(self._key, list(contents))
        return list(cached("features", key, lambda: {"rows": np.array(self(examples))})["rows"])


@lru_cache(maxsize=2)
def _loaded(medium: str, folder: str, stamps: tuple[int, ...], device: str) -> tuple[Any, np.ndarray]:
    """The backbone, and its probe's vector. It is kept here so that a copy of a model does not copy it."""
    with default_device(device):
        backbone = resolve_name(_BACKBONES[medium])(Path(folder))
    return backbone, backbone([backbone.probe])[0]
