"""Vectors, images and audio as the judges and the report need them, with no part of the model under test."""

from base64 import b64encode
from collections.abc import Sequence
from typing import Any

import numpy as np

from polarized_vae.arrays import CODECS
from polarized_vae.data import Corpus
from polarized_vae.recipes import resolve_config
from polarized_vae.support.errors import ExampleError, InputError

_TYPES = {"images": "image/png", "audio": "audio/wav"}
_SHOWN_NUMBERS = 6
_LONGEST_CLIP = 30  # seconds: whatever any model can take


class ArrayReader:
    """Brings examples to the usual size, or the usual sample rate, of `corpus`."""

    def __init__(self, corpus: Corpus) -> None:
        self.medium, self._held = corpus.medium, corpus.arrays
        try:
            config = resolve_config(corpus.medium, settings={"audio.max_seconds": _LONGEST_CLIP})
            self._codec = CODECS[corpus.medium].fit(self._opened(corpus.examples), config)
        except ExampleError as error:
            raise InputError(f"One example {error.fault}") from None

    def flattened(self, examples: Sequence[Any]) -> np.ndarray:
        """[examples, numbers]: standardised vectors, pixels, or log-mel spectrograms. A blank is zeros."""
        try:
            values = self._codec.encode(self._opened(examples)).values
        except ExampleError as error:
            raise InputError(f"One example {error.fault}") from None
        return values.reshape(len(values), -1).astype(np.float32)

    def shown(self, example: Any) -> str:
        """An image or a clip as a data URI, a vector as its first numbers, and a blank as ""."""
        array = self._codec.read(self._opened([example])[0])
        if array is None:
            return ""
        if self.medium not in _TYPES:
            return " ".join(f"{x:.3g}" for x in array[:_SHOWN_NUMBERS]) + " …" * (len(array) > _SHOWN_NUMBERS)
        return f"data:{_TYPES[self.medium]};base64,{b64encode(self._codec.to_bytes(array)).decode()}"

    def _opened(self, examples: Sequence[Any]) -> list[Any]:
        return [self._held.get(name, name) if isinstance(name, str) else name for name in examples]
