"""Tables written a few rows at a time, in the format of their suffix."""

import base64
import csv
import json
import math
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from polarized_vae.jobs.records import Records
from polarized_vae.support.errors import InputError
from polarized_vae.support.spreadsheets import as_text

_DELIMITERS = {".csv": ",", ".tsv": "\t", ".tab": "\t"}
_SUFFIXES = (*_DELIMITERS, ".jsonl", ".ndjson", ".parquet")


class Generated(str):
    """A text that the model wrote. Unlike a user's own cell, it is never meant as a formula."""


class Copied(NamedTuple):
    """A column that has the cells of an input's."""

    tables: Sequence[Records]
    name: str


Columns = Mapping[str, type | Copied]  # `list` is a vector


class Writer(Protocol):
    def write(self, rows: Iterable[dict[str, Any]]) -> None: ...

    def close(self) -> None: ...


def require_table_suffix(path: Path) -> None:
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"{path} names no format of table. End it in .csv, .tsv, .jsonl or .parquet.")


def holds_lists(path: Path) -> bool:
    return path.suffix.lower() not in _DELIMITERS


def open_writer(path: Path, columns: Columns) -> Writer:
    suffix = path.suffix.lower()
    if suffix == ".parquet":
        from polarized_vae.jobs.parquet_writer import ParquetWriter

        return ParquetWriter(path, columns)
    return _Delimited(path, list(columns), _DELIMITERS[suffix]) if suffix in _DELIMITERS else _JsonLines(path)


def cell_text(value: Any) -> str:
    value = _for_json(value)
    if value is None or isinstance(value, str):
        return value or ""
    return repr(value) if type(value) in (int, float) else json.dumps(value, ensure_ascii=False)


class _JsonLines:
    def __init__(self, path: Path) -> None:
        self._file = path.open("w", encoding="utf-8", errors="backslashreplace", newline="")

    def write(self, rows: Iterable[dict[str, Any]]) -> None:
        self._file.writelines(json.dumps(_for_json(row), ensure_ascii=False) + "\n" for row in rows)
        self._file.flush()

    def close(self) -> None:
        self._file.close()


class _Delimited:
    def __init__(self, path: Path, names: list[str], delimiter: str) -> None:
        self._file = path.open("w", encoding="utf-8", errors="backslashreplace", newline="")
        self._names, self._rows = names, csv.writer(self._file, delimiter=delimiter)
        self._rows.writerow(names)

    def write(self, rows: Iterable[dict[str, Any]]) -> None:
        for row in rows:
            cells = map(row.get, self._names)
            self._rows.writerow(
                as_text(own) if isinstance(own, Generated) else cell_text(own) for own in cells
            )
        self._file.flush()

    def close(self) -> None:
        self._file.close()


def _for_json(value: Any) -> Any:
    """Parquet has dates, decimals and bytes, and JSON has none of them, nor NaN."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None if math.isnan(value) else str(value)
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, dict):
        return {key: _for_json(own) for key, own in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_for_json, value))
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeError:
            return base64.b64encode(value).decode()
    return value.isoformat() if hasattr(value, "isoformat") else str(value)
