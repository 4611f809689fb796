"""Nearest neighbours under a proximity function."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import torch

from polarized_vae.errors import ExampleError, InputError, require_at_least
from polarized_vae.model.inference import Texts, listed
from polarized_vae.proximity import Gaussian, Proximity

_ELEMENTS = 2**24  # of the largest [queries, candidates, size] tensor that a proximity function may make
_QUERIES = 256


class Hit(NamedTuple):
    position: int  # in the corpus, from 0
    text: str
    distance: float


class Index:
    """A corpus encoded once in one subspace, to be searched many times."""

    def __init__(
        self, corpus: Iterable[str], encode: Callable[[list[str]], Gaussian], proximity: Proximity
    ) -> None:
        self._texts, self._encode, self._proximity = listed(corpus), encode, proximity
        try:
            posteriors = encode(self._texts)
        except ExampleError as error:
            raise InputError(
                f"The corpus has a text, '{self._texts[error.index]!s:.40}…', that {error.fault}"
            ) from None
        self._positions = torch.tensor(
            [at for at, text in enumerate(self._texts) if text.strip()], dtype=torch.long
        )
        self._posteriors = posteriors.at(self._positions)

    def search(self, queries: Texts, *, count: int = 5) -> list[list[Hit]]:
        """For each query, the `count` nearest texts, nearest first. Blanks neither find nor are found."""
        require_at_least(1, "count", count)
        queries = listed(queries)
        asked, found = self._encode(queries), []
        for start in range(0, len(queries), _QUERIES):
            found += self._nearest(asked.at((slice(start, start + _QUERIES), None)), count)
        return [hits if query.strip() else [] for query, hits in zip(queries, found, strict=True)]

    def _nearest(self, queries: Gaussian, count: int) -> list[list[Hit]]:
        distances = torch.empty(len(queries.mean), 0)
        positions, width = distances.long(), _ELEMENTS // queries.mean.numel()
        for start in range(0, len(self._positions), width):
            part = slice(start, start + width)
            new = self._proximity(queries, self._posteriors.at((None, part))).clamp(min=0)
            distances = torch.cat([distances, new], 1)
            distances, kept = distances.topk(min(count, distances.shape[1]), largest=False)
            positions = torch.cat([positions, self._positions[part].expand_as(new)], 1).gather(1, kept)
        return [
            [Hit(position, self._texts[position], distance) for position, distance in zip(*row, strict=True)]
            for row in zip(positions.tolist(), distances.tolist(), strict=True)
        ]
