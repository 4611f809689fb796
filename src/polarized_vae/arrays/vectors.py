"""Vectors of one length, standardised number by number."""

import io
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import Field

from polarized_vae.arrays.codec import ArrayCodec, Layout, read_each
from polarized_vae.arrays.erasers import Eraser, joint_part
from polarized_vae.arrays.sources import Example, Opened, Unreadable, require_finite
from polarized_vae.config import Config

MAX_LENGTH = 65_536
_LARGEST = float(np.finfo(np.float32).max)
_BLUR = 1e-3  # standard deviations


class VectorLayout(Layout):
    length: Annotated[int, Field(ge=1, le=MAX_LENGTH)]
    constant: tuple[int, ...] = ()  # the places whose number never varied in training


class VectorCodec(ArrayCodec[VectorLayout]):
    suffix, stored_as = ".npy", np.float32
    layout_type: ClassVar[type[Layout]] = VectorLayout
    fitted_on = None  # all: a sample could miss a number that is seldom anything but 0

    def __init__(self, layout: VectorLayout) -> None:
        super().__init__(layout)
        self.erasers: dict[str, Eraser] = {}  # by subspace

    @property
    def shape(self) -> tuple[int, ...]:
        return (self.layout.length,)

    def describe(self) -> str:
        return f"vectors of {self.layout.length:,} numbers"

    @staticmethod
    def is_one(array: np.ndarray) -> bool:
        return array.ndim == 1

    def to_bytes(self, output: np.ndarray) -> bytes:
        np.save(file := io.BytesIO(), output, allow_pickle=False)
        return file.getvalue()

    @classmethod
    def _lay_out(cls, examples: Sequence[Example], config: Config) -> VectorLayout:
        lengths = Counter(len(vector) for _, vector in read_each(examples, _vector))
        return VectorLayout(length=lengths.most_common(1)[0][0])

    def _conform(self, source: Opened, name: str) -> np.ndarray:
        vector = _vector(source, name)
        if vector.shape != self.shape:
            raise Unreadable(f"has {len(vector):,} numbers. Give {self.describe()}.")
        return vector

    def _features(self, array: np.ndarray) -> np.ndarray:
        return array

    def _output(self, features: np.ndarray) -> np.ndarray:
        mean, _ = self._moments()
        return np.where(self._constant, mean, features).astype(self._output_type)

    def read(self, example: Example) -> np.ndarray | None:
        vector = super().read(example)
        return None if vector is None else vector.astype(self._output_type)

    def erase(self, examples: Sequence[Example], choices: Sequence[Sequence[str]]) -> list[np.ndarray]:
        """For each choice of erasers, the vectors [examples, length] less their part. A blank has zeros."""
        vectors, rows = np.zeros((len(examples), *self.shape)), np.zeros(len(examples), bool)
        for row, vector in read_each(examples, self._conform):
            vectors[row], rows[row] = vector, True
        mean, scale = self._moments()
        standardised, erased = np.nan_to_num((vectors - mean) / scale), []
        for names in choices:
            part = joint_part([self.erasers[name] for name in names], standardised) if names else 0
            change = part * scale * rows[:, None] * ~self._constant
            erased.append((vectors - change).astype(self._output_type))
        return erased

    @cached_property
    def _constant(self) -> np.ndarray:
        return np.isin(np.arange(self.layout.length), self.layout.constant)

    @cached_property
    def _output_type(self) -> type:
        """float64 where float32 would blur a number that varies little for its size, such as a timestamp."""
        mean, scale = self._moments()
        return np.float64 if (np.abs(mean) * np.finfo(np.float32).eps > _BLUR * scale).any() else np.float32

    def _extras(self, variances: np.ndarray) -> dict[str, Any]:
        return {"constant": np.flatnonzero(variances == 0).tolist()}

    def _scale(self, variances: np.ndarray) -> np.ndarray:
        return np.sqrt(variances)


def _vector(source: Opened, name: str) -> np.ndarray:
    if not isinstance(source, np.ndarray):
        raise Unreadable(
            "is not a vector. Give a .npy file, or a row of one or of a Parquet file as FILE#ROW."
        )
    if source.shape[:-1] not in ((), (1,)):
        raise Unreadable(
            f"has the shape {source.shape}, not one vector's. Name a row as FILE#ROW, or use --input."
        )
    if source.size > MAX_LENGTH:
        raise Unreadable(f"has {source.size:,} numbers, and the limit is {MAX_LENGTH:,}. Reduce it first.")
    vector = require_finite(source.astype(float).ravel())
    if np.abs(vector).max() > _LARGEST:
        raise Unreadable("holds a number too large for float32. Scale it down.")
    return vector
