"""What each subspace's criterion accounts for in a vector. `eraser_fitting.py` finds it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load, save

FILE = "erasers.safetensors"
MAX_LENGTH = 4096  # of a vector: fitting takes time by its cube
_SATURATION = 2  # a score of one standard deviation is nearly a sure class


class Eraser(NamedTuple):
    centre: np.ndarray  # [size]
    # Without it, rounding writes the concept into numbers that hardly vary, which a probe can rescale.
    scale: np.ndarray  # [size]
    # LEACE (Belrose et al. 2023): how far a vector lies along each direction in which the concept moves it.
    readers: np.ndarray  # [size, rank]
    directions: np.ndarray  # [rank, size]
    # Those directions differ with the context, as praise of a film differs from praise of a meal.
    scores: np.ndarray  # [size, rank]
    context: np.ndarray  # [size, axes]
    interactions: np.ndarray  # [rank * axes, size]
    offset: np.ndarray  # [size]

    def products(self, centred: np.ndarray) -> np.ndarray:
        """[examples, rank * axes] of the concept's scores and the context."""
        scores, context = np.tanh(_SATURATION * centred @ self.scores), centred @ self.context
        return (scores[:, :, None] * context[:, None]).reshape(len(centred), len(self.interactions))


def joint_part(erasers: Sequence[Eraser], vectors: np.ndarray) -> np.ndarray:
    """[examples, size] to subtract, after which the training vectors covary with none of these concepts."""
    centred = (vectors - erasers[0].centre) / erasers[0].scale
    readers = np.hstack([own.readers for own in erasers], dtype=float)
    directions = np.vstack([own.directions for own in erasers], dtype=float)
    part = centred @ readers @ np.linalg.pinv(directions @ readers, rtol=1e-5) @ directions
    part += sum(own.products(centred) @ own.interactions - own.offset for own in erasers)
    return part * erasers[0].scale


def shrunk_covariance(centred: np.ndarray, shrinkage: float) -> np.ndarray:
    """With `shrinkage` times the mean variance added to the diagonal."""
    covariance = centred.T @ centred / len(centred)
    return covariance + shrinkage * (covariance.diagonal().mean() or 1) * np.eye(len(covariance))


def save_erasers(folder: Path, erasers: Mapping[str, Eraser]) -> None:
    arrays = {
        f"{name}.{field}": np.ascontiguousarray(array, np.float32)
        for name, eraser in erasers.items()
        for field, array in eraser._asdict().items()
    }
    (folder / FILE).write_bytes(save(arrays))


def load_erasers(folder: Path) -> dict[str, Eraser]:
    arrays = load((folder / FILE).read_bytes())
    names = {key.partition(".")[0] for key in arrays}
    return {name: Eraser(*(arrays[f"{name}.{field}"] for field in Eraser._fields)) for name in sorted(names)}
