"""Nearest neighbours under a proximity function."""

from collections.abc import Callable
from typing import NamedTuple

import torch

from polarized_vae.data import Corpus
from polarized_vae.model.inputs import Example, Examples, Inputs
from polarized_vae.model.medium import Medium
from polarized_vae.proximity import Gaussian, Proximity
from polarized_vae.support.errors import ExampleError, InputError, require_at_least
from polarized_vae.support.progress import tracked

_ELEMENTS = 2**24  # of the largest [queries, candidates, size] tensor that a proximity function may make
_QUERIES = 256
_INDEXED = 1024  # examples between two reports of progress


class Hit(NamedTuple):
    position: int  # in the corpus, from 0
    text: Example  # as it was given
    distance: float


class Index:
    """A corpus encoded once in one subspace, to be searched many times."""

    def __init__(
        self, corpus: Examples, medium: Medium, encode: Callable[[Inputs], Gaussian], proximity: Proximity
    ) -> None:
        places = corpus.places if isinstance(corpus, Corpus) else []
        self._examples = medium.listed(corpus.examples if isinstance(corpus, Corpus) else corpus)
        self._medium = medium
        self._encode, self._proximity = encode, proximity
        try:
            inputs = medium.read(self._examples)
        except ExampleError as error:
            named = f"a text, '{self._examples[error.index]!s:.40}…'," * (medium.config.medium == "text")
            holder = places[error.index] if places else "The corpus"
            raise InputError(f"{holder} has {named or 'an example'} that {error.fault}") from None
        self._positions = torch.from_numpy(inputs.lengths.nonzero()[0])
        parts = []
        with tracked("Indexing", lambda: len(self._positions)) as advance:
            for rows in self._positions.split(_INDEXED):
                parts.append(encode(inputs.select(rows.numpy())))
                advance(len(rows))
        self._posteriors = Gaussian.concatenate(parts)

    def search(self, queries: Examples, *, count: int = 5) -> list[list[Hit]]:
        """For each query, the `count` nearest examples, nearest first. Blanks neither find nor are found."""
        require_at_least(1, "count", count)
        inputs = self._medium.read(self._medium.listed(queries))
        asked, found = self._encode(inputs), []
        for start in range(0, len(inputs), _QUERIES):
            found += self._nearest(asked.at((slice(start, start + _QUERIES), None)), count)
        return [hits if length else [] for length, hits in zip(inputs.lengths, found, strict=True)]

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
            [
                Hit(position, self._examples[position], distance)
                for position, distance in zip(*row, strict=True)
            ]
            for row in zip(positions.tolist(), distances.tolist(), strict=True)
        ]
