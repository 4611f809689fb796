"""A table whose rows are to be written out again, so with every cell and name as its file has them."""

import json
import tempfile
import weakref
from collections.abc import Iterator, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from polarized_vae.data.lines import STANDARD_INPUT, source_name
from polarized_vae.data.media import resolved
from polarized_vae.data.numbers import Numeral
from polarized_vae.data.readers.formats import open_lines, open_table
from polarized_vae.data.rows import input_column
from polarized_vae.data.table import PATH, TEXT, Asked, Row, Table, column_key, empty_file, fault_of
from polarized_vae.data.totals import rows_of
from polarized_vae.support.errors import require_unicode


class Record(NamedTuple):
    number: int  # from 1, below any header
    place: str  # for messages
    example: str  # as the model takes it
    cells: dict[str, Any]


class Records:
    """Parses its source once, into a temporary file, and so refuses a broken row before any work."""

    def __init__(
        self,
        source: Path | Sequence[str] | None,
        asked: Asked = Asked(),  # noqa: B008 (immutable)
        paths: bool = False,
    ) -> None:
        """`source` is a file, examples, or None for an example on each line of standard input."""
        self.path = source if isinstance(source, Path) else None
        self.name = source_name(self.path or STANDARD_INPUT) if self.path or source is None else "Arguments"
        self._source, self._asked, self._paths = source, asked, paths
        self.kinds: dict[str, set[type]] = {}  # for each column, the types of its cells
        self.count, self._spool = 0, tempfile.TemporaryFile()  # noqa: SIM115 (lives as long as the table)
        weakref.finalize(self, self._spool.close)
        is_parquet = self.is_parquet
        for record in self._read():
            self.count += 1
            for name, value in record.cells.items():
                self.kinds.setdefault(name, set()).add(_kind(value))
            kept = record._replace(cells={}) if is_parquet else record  # JSON lacks Parquet's types
            self._spool.write(json.dumps(kept).encode() + b"\n")
        if not self.count:
            raise empty_file(self.name)

    @property
    def is_parquet(self) -> bool:
        return self.path is not None and self.path.suffix.lower() == ".parquet"

    def __iter__(self) -> Iterator[Record]:
        stored, place = self._stored_rows(), 0
        for _ in range(self.count):
            self._spool.seek(place)  # another iteration may be under way
            place += len(line := self._spool.readline())
            record = Record(*json.loads(line))
            yield record._replace(cells=next(stored)) if stored else record

    def with_example(self, record: Record, example: str) -> dict[str, Any]:
        """The record's cells, with another example in its column."""
        name = next(name for name in record.cells if column_key(name) == self._key)
        return record.cells | {name: example}

    def _stored_rows(self) -> Iterator[dict[str, Any]] | None:
        if not self.path or not self.is_parquet:
            return None
        from polarized_vae.data.readers.parquet import stored_rows

        return stored_rows(self.path)

    def _read(self) -> Iterator[Record]:
        table = self._open()
        self._key = key = input_column(table, self._asked, self._paths)
        names, stored = _names(table), self._stored_rows()
        for number, row in enumerate(rows_of(table, key), 1):
            if fault := fault_of(row, [key]):
                raise table.broken(row.line, fault)
            example = str(row.values.get(key, ""))
            cells = next(stored) if stored else _cells(row, names)
            example = resolved(example, table.folder) if self._paths else example
            yield Record(number, table.place(row.line), example, cells)

    def _open(self) -> Table:
        if self._source is None:
            return open_lines(STANDARD_INPUT, self._asked.encoding)
        if isinstance(self._source, Path):
            return open_table(self._source, self._asked)
        key = PATH if self._paths else TEXT
        for index, example in enumerate(self._source):
            require_unicode(example, index)
        rows = (Row(number, {key: example}) for number, example in enumerate(self._source, 1))
        return Table(self.name, [key], rows, "number", plain=True)


def _names(table: Table) -> list[str]:
    """Of the columns without a name, only the first stays so: it is often pandas' index."""
    names: list[str] = []
    for number, name in enumerate(table.header, 1):
        names.append(name if name not in names else f"Unnamed: {number - 1}")
    while names and not table.header[len(names) - 1]:
        names.pop()
    return names


def _cells(row: Row, names: list[str]) -> dict[str, Any]:
    if isinstance(row.stored, dict):
        return _plain(row.stored)
    if names:
        return dict(zip(names, row.stored or [""] * len(names), strict=False))
    return {name: str(cell) for name, cell in row.values.items()}


def _plain(value: Any) -> Any:
    """The JSON readers keep a number as its digits."""
    if isinstance(value, Numeral | Decimal):
        return json.loads(str(value))
    if isinstance(value, dict):
        return {key: _plain(own) for key, own in value.items()}
    return list(map(_plain, value)) if isinstance(value, list) else value


def _kind(value: Any) -> type:
    return object if type(value) is int and abs(value) >= 2**63 else type(value)
