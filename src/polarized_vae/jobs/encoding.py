"""A table with each row's vectors."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from polarized_vae.jobs.records import Record, Records
from polarized_vae.jobs.table_job import OutputRow, TableJob
from polarized_vae.model import PolarizedVAE
from polarized_vae.support.errors import ExampleError

DECIMALS = 6


class VectorJob(TableJob):
    """Its answer for an example is a list of numbers for each of `sizes`."""

    def __init__(
        self,
        model: PolarizedVAE,
        table: Records,
        sizes: Mapping[str, int],
        as_lists: bool,
        settings: Mapping[str, Any],
    ) -> None:
        """With `as_lists` a vector is one column, and without it a column for each number."""
        self._as_lists = as_lists
        numbers = [f"{name}_{at}" for name, size in sizes.items() for at in range(size)]
        # A subspace may be called `row`.
        self._names = [f"{name}_vector" if name == "row" else name for name in sizes] if as_lists else numbers
        added = {"row": int} | dict.fromkeys(self._names, list if as_lists else float)
        super().__init__(model, table, added, settings)

    def rows(self, records: list[Record], answers: list[Any]) -> Iterator[OutputRow]:
        for record, vectors in zip(records, answers, strict=True):
            added = {"row": record.number}
            if isinstance(vectors, ExampleError):
                self.fail(record, vectors)
            elif record.example.strip():
                cells = vectors if self._as_lists else [number for own in vectors for number in own]
                added |= dict(zip(self._names, cells, strict=True))
            yield record.cells, added


class Encoding(VectorJob):
    ACTIVITY = "Encoding"

    def __init__(
        self, model: PolarizedVAE, table: Records, subspaces: Sequence[str] | None, as_lists: bool
    ) -> None:
        sizes = {name: own.shape[1] for name, own in model.encode([], subspaces=subspaces).items()}
        self._subspaces = list(sizes)
        super().__init__(model, table, sizes, as_lists, {"subspace": self._subspaces})

    def answer(self, examples: list[str]) -> list[Any]:
        means = self.model.encode(examples, subspaces=self._subspaces)
        return list(zip(*(own.astype(float).round(DECIMALS).tolist() for own in means.values()), strict=True))
