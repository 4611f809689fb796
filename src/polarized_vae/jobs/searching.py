"""A table with a row for each query and each of its neighbours."""

from collections.abc import Iterator, Sequence
from typing import Any

from polarized_vae.jobs.encoding import DECIMALS
from polarized_vae.jobs.journal import Destination
from polarized_vae.jobs.records import Record, Records
from polarized_vae.jobs.table_job import OutputRow, TableJob
from polarized_vae.jobs.writers import Copied
from polarized_vae.model import PolarizedVAE
from polarized_vae.support.cache import fingerprint
from polarized_vae.support.errors import ExampleError


class Searching(TableJob):
    """Where the queries' file is also searched, a row does not find itself."""

    ACTIVITY = "Searching"

    def __init__(
        self, model: PolarizedVAE, queries: Records, data: Sequence[Records], subspace: str, count: int
    ) -> None:
        self._data, self._count = data, count
        self._found = [(table, record) for table in data for record in table]
        self._own = [table for table in data if _is_same_file(table, queries)]
        added: dict[str, type | Copied] = {"row": int, "rank": int, "distance": float, "neighbour_row": int}
        added |= {"neighbour_file": str} if len(data) > 1 else {}
        self._names = {}
        for name in dict.fromkeys(name for table in data for name in table.kinds):
            self._names[name] = f"neighbour_{name}"
            while self._names[name] in added:
                self._names[name] += "_"
            added[self._names[name]] = Copied(data, name)
        examples = [record.example for _, record in self._found]
        settings = {"data": fingerprint(examples, len(self._own)), "subspace": subspace, "count": count}
        super().__init__(model, queries, added, settings)
        self._index = model.index(examples, subspace=subspace)

    def run(self, destination: Destination) -> None:
        destination.check(*(table.path for table in self._data if table.path))
        super().run(destination)

    def answer(self, examples: list[str]) -> list[Any]:
        found = self._index.search(examples, count=self._count + len(self._own))
        return [[(hit.position, round(hit.distance, DECIMALS)) for hit in hits] for hits in found]

    def rows(self, records: list[Record], answers: list[Any]) -> Iterator[OutputRow]:
        for record, hits in zip(records, answers, strict=True):
            if isinstance(hits, ExampleError):
                self.fail(record, hits)
                hits = []
            others = [
                (table, other, distance)
                for table, other, distance in ((*self._found[at], distance) for at, distance in hits)
                if table not in self._own or other.number != record.number
            ]
            for rank, (table, other, distance) in enumerate(others[: self._count], 1):
                added = {"row": record.number, "rank": rank, "distance": distance}
                added |= {"neighbour_row": other.number, "neighbour_file": table.name}
                yield record.cells, added | {self._names[name]: cell for name, cell in other.cells.items()}
            if not others:
                yield record.cells, {"row": record.number}


def _is_same_file(one: Records, other: Records) -> bool:
    return bool(one.path and other.path and one.path.resolve() == other.path.resolve())
