"""A subspace laid out in the plane, and the columns that can colour it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Literal

import numpy as np
from sklearn.manifold import TSNE

from polarized_vae import data
from polarized_vae.web.answers import Column

Layout = Literal["tsne", "pca"]

_COLOURS = 10  # a column with no more different numbers than this is shown as labels
_PERPLEXITY = 30
_SPREAD, _GOLDEN_ANGLE = 0.14, np.pi * (3 - 5**0.5)


def lay_out(codes: np.ndarray, proximity: str, layout: Layout) -> np.ndarray:
    """[examples, 2], within the unit square. The same codes give the same picture."""
    if proximity == "cosine":
        codes = codes / np.linalg.norm(codes, axis=1, keepdims=True).clip(1e-12)
    centred = np.pad(codes - codes.mean(axis=0), ((0, 0), (0, 1)))  # so that one dimension still has two
    points = centred @ np.linalg.eigh(centred.T @ centred).eigenvectors[:, [-1, -2]]
    if layout == "tsne" and len(codes) > 3 and points.any():
        start = 1e-4 * points / points[:, 0].std()  # the scale that TSNE gives its own start
        perplexity = min(_PERPLEXITY, max(1, len(codes) / 8))
        points = TSNE(perplexity=perplexity, init=start, max_iter=500, random_state=0).fit_transform(centred)
    return _in_unit_square(_in_unit_square(points) + _fanned_out(codes))


def _in_unit_square(points: np.ndarray) -> np.ndarray:
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    return 0.5 + (points - middle) / np.ptp(points, axis=0).clip(1e-12)


def _fanned_out(codes: np.ndarray) -> np.ndarray:
    """Offsets that put equal codes on a small spiral, so that each can be seen and chosen."""
    seen = defaultdict[tuple[float, ...], Iterator[int]](count)
    ranks = np.array([next(seen[tuple(code)]) for code in codes.round(3).tolist()])
    spiral = _SPREAD * np.sqrt(ranks / len(codes)) * np.exp(1j * _GOLDEN_ANGLE * ranks)
    return np.stack([spiral.real, spiral.imag], axis=1)


def column(name: str, cells: Sequence[str | None]) -> Column:
    if len(set(cells)) > _COLOURS:
        try:
            return Column(
                name=name, kind="numbers", values=[data.number(cell) if cell else None for cell in cells]
            )
        except ValueError:
            pass
    return Column(name=name, kind="labels", values=list(cells))
