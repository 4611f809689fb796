"""The examples that the explorer shows: all by position, a sample to search, and a smaller one to map."""

import logging
from pathlib import Path
from typing import Any

import numpy as np

from polarized_vae.data import Corpus
from polarized_vae.model import PolarizedVAE
from polarized_vae.model.neighbours import Index
from polarized_vae.support.errors import ExampleError, InputError
from polarized_vae.syntax.words import split_words, too_long
from polarized_vae.web import answers, maps
from polarized_vae.web.limits import MAX_CHARACTERS

logger = logging.getLogger(__name__)

MAX_POINTS = 1500
_CHECKED_AT_ONCE = 64


class Gallery:
    """Encodes at most `most` examples, drawn at random but the same each time."""

    def __init__(self, model: PolarizedVAE, corpus: Corpus, origin: str, most: int) -> None:
        self._model, self._corpus, self._origin = model, corpus, origin
        self._left_out: dict[str, int] = {}
        drawn = np.random.default_rng(0).permutation(self._readable())[:most].tolist()
        if len(drawn) < len(corpus):
            logger.info("Encoding %s of the %s examples.", f"{len(drawn):,}", f"{len(corpus):,}")
        self._unreadable: set[int] = set()
        try:
            self._encode(drawn)
        except InputError:
            self._encode(self._without_unreadable(drawn))
        self._map_indices: dict[str, Index] = {}
        self._points: dict[tuple[str, maps.Layout], list[tuple[float, float]]] = {}

    def example(self, position: int) -> Any:
        """What the model reads: a text, a path or an array."""
        if not 0 <= position < len(self._corpus):
            raise InputError(f"The data has no position {position!s:.20}. Give 0 to {len(self._corpus) - 1}.")
        if position in self._unreadable:
            raise InputError(
                f"{self._text(position)}, at position {position}, cannot be read. Choose another."
            )
        name = self._corpus.examples[position]
        return self._corpus.arrays.get(name, name)

    def entry(self, position: int) -> answers.Example:
        self.example(position)
        columns = {name: cells[position] for name, cells in self._corpus.columns.items()}
        return answers.Example(position=position, text=self._text(position), columns=columns)

    def summary(self) -> answers.Data:
        texts = list(map(self._text, self.mapped))
        columns = [
            maps.column(name, [cells[at] for at in self.mapped])
            for name, cells in self._corpus.columns.items()
        ]
        if self._model.medium == "text":
            columns.append(
                answers.Column(
                    name="length in words", kind="numbers", values=[len(split_words(text)) for text in texts]
                )
            )
        return answers.Data(
            origin=self._origin,
            total=len(self._corpus),
            searched=len(self._searched),
            left_out=self._left_out,
            positions=self.mapped,
            texts=texts,
            columns=columns,
        )

    def nearest(
        self, queries: list[Any], subspace: str, count: int, only_mapped: bool = False
    ) -> list[list[answers.Neighbour]]:
        def neighbour(position: int, distance: float) -> answers.Neighbour:
            return answers.Neighbour(position=position, text=self._text(position), distance=distance)

        positions, index = self._searched, self._indices[subspace]
        if only_mapped:
            if subspace not in self._map_indices:
                examples = list(map(self.example, self.mapped))
                self._map_indices[subspace] = self._model.index(examples, subspace=subspace)
            positions, index = self.mapped, self._map_indices[subspace]
        found = index.search(queries, count=count)
        return [[neighbour(positions[hit.position], hit.distance) for hit in hits] for hits in found]

    def points(self, subspace: str, layout: maps.Layout) -> list[tuple[float, float]]:
        if (subspace, layout) not in self._points:
            points = maps.lay_out(
                self._codes[subspace], self._model.config.subspaces[subspace].proximity, layout
            )
            self._points[subspace, layout] = points.astype(float).round(4).tolist()
        return self._points[subspace, layout]

    def _encode(self, drawn: list[int]) -> None:
        model = self._model
        self._searched, self.mapped = sorted(drawn), sorted(drawn[:MAX_POINTS])
        examples = list(map(self.example, self._searched))
        self._indices = {name: model.index(examples, subspace=name) for name in model.subspaces}
        self._codes = model.encode(list(map(self.example, self.mapped)))

    def _without_unreadable(self, drawn: list[int]) -> list[int]:
        faults = []
        for start in range(0, len(drawn), _CHECKED_AT_ONCE):
            part = drawn[start : start + _CHECKED_AT_ONCE]
            while part:
                try:
                    self._model.encode(list(map(self.example, part)), subspaces=self._model.subspaces[:1])
                    break
                except ExampleError as error:
                    self._unreadable.add(part.pop(error.index))
                    faults.append(error.fault)
        if len(faults) == len(drawn):
            raise InputError(f"No example of {self._origin} can be read. One {faults[0]}")
        if faults:
            self._left_out["unreadable"] = len(faults)
            message = (
                "%d of the examples cannot be read, and are left off the map and out of searches. One %s"
            )
            logger.warning(message, len(faults), faults[0])
        return [position for position in drawn if position not in self._unreadable]

    def _text(self, position: int) -> str:
        example = self._corpus.examples[position]
        return example if self._model.medium == "text" else Path(example).name

    def _readable(self) -> list[int]:
        if self._model.medium != "text":
            return list(range(len(self._corpus)))
        limit = self._model.config.text.max_words
        fitting = [
            position
            for position, text in enumerate(self._corpus.examples)
            if len(text) <= MAX_CHARACTERS and not too_long(text, limit)
        ]
        too_much = f"more than {limit} words or {MAX_CHARACTERS:,} characters"
        if not fitting:
            raise InputError(f"Every text of {self._origin} has {too_much}. Give --data with shorter ones.")
        if left_out := len(self._corpus) - len(fitting):
            self._left_out[too_much] = left_out
            logger.warning(
                "%d texts have %s, and are left off the map and out of searches.", left_out, too_much
            )
        return fitting
