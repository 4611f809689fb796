"""Rows of a table as vectors whose numbers have names and ranges, and may be missing."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np

from polarized_vae.arrays.codec import listed
from polarized_vae.arrays.sources import Example, Opened, Unreadable
from polarized_vae.arrays.stack import Stack
from polarized_vae.arrays.vectors import VectorCodec, VectorLayout
from polarized_vae.config import Config, Section
from polarized_vae.data import is_table, read_rows
from polarized_vae.data.features import listing
from polarized_vae.data.number_rows import as_rows, is_row
from polarized_vae.data.numbers import is_number
from polarized_vae.data.readers.memory import table_of
from polarized_vae.data.table import TEXT, Asked, column_key
from polarized_vae.support.errors import ExampleError, InputError

_MOST_DECIMALS = 12


class Column(Section):
    name: str
    least: float
    most: float
    decimals: int | None  # that its training cells have; None if they have many


class TableLayout(VectorLayout):
    columns: tuple[Column, ...]


class TableCodec(VectorCodec):
    """A missing number is NaN, in the standardised rows too."""

    layout_type = TableLayout
    layout: TableLayout

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.layout.columns]

    def describe(self) -> str:
        return f"rows of a table with the columns {listing(self.names)}"

    @classmethod
    def fit(cls, examples: Sequence[Example], config: Config) -> Self:
        """Without `table.features`, of every column that the first row has a number or a blank in."""
        names = list(config.table.features) if config.table else []
        names = names or [name for name, own in json.loads(str(examples[0])).items() if type(own) is not str]
        rows, columns = np.array([own for own in _arrays(examples, names) if own is not None]), []
        for name, cells in zip(names, rows.T, strict=True):
            if not len(known := cells[~np.isnan(cells)]):
                raise InputError(f"The column '{name}' has no number in training. Drop it from --features.")
            exact = (at for at in range(_MOST_DECIMALS + 1) if (known.round(at) == known).all())
            columns.append(Column(name=name, least=known.min(), most=known.max(), decimals=next(exact, None)))
        constant = np.array([own.least == own.most for own in columns])
        fitted = {
            "mean": np.where(constant, np.nanmin(rows, 0), np.nanmean(rows, 0)).tolist(),
            "scale": np.where(constant, 1, np.nanstd(rows, 0)).tolist(),
            "constant": np.flatnonzero(constant).tolist(),
        }
        return cls(TableLayout.parse({"length": len(names), "columns": columns, **fitted}))

    def listed(self, examples: Example | Iterable[Example]) -> list[Example]:
        """A DataFrame, a dict of columns, or rows: dicts, pandas Series or arrays in the columns' order."""
        given: Any = examples
        if _is_one_row(given):
            return self.listed([given])
        rows: Any = given if is_table(given) else listed(given, self.is_one)
        if not is_table(given):
            if not any(map(_is_one_row, rows)):
                return rows
            rows = [dict(row) if _is_one_row(row) else row for row in rows]
        table = table_of(rows, Asked(features=tuple(self.names)))
        key, found = as_rows(table), list[Example]()
        for row in table.rows:
            if row.fault:
                raise table.broken(row.line, row.fault)
            found.append(row.values.get(key, np.full(self.shape, np.nan)))
        return found

    def read(self, example: Example) -> np.ndarray | None:
        return super().read(_arrays(self.listed([example]), self.names)[0])

    def encode(self, examples: Sequence[Example]) -> Stack:
        return super().encode(_arrays(examples, self.names))

    def erase(self, examples: Sequence[Example], choices: Sequence[Sequence[str]]) -> list[np.ndarray]:
        return super().erase(_arrays(examples, self.names), choices)

    def _conform(self, source: Opened, name: str) -> np.ndarray:
        if not isinstance(source, np.ndarray) or source.shape != self.shape:
            raise Unreadable(f"is not a row of {self.layout.length} numbers. Give {self.describe()}.")
        if np.isinf(source).any():
            raise Unreadable("holds an infinity. Replace it with a number, or NaN.")
        return source.astype(float)

    def _output(self, features: np.ndarray) -> np.ndarray:
        cells = zip(features.tolist(), self.layout.columns, strict=True)
        return np.array([_in_form(number, column) for number, column in cells])

    @property
    def _output_type(self) -> type:
        return np.float64


def _in_form(number: float, column: Column) -> float:
    number = min(max(number, column.least), column.most)  # NaN stays
    return number if column.decimals is None else round(number, column.decimals) + 0.0


def _is_one_row(example: Any) -> bool:
    if isinstance(example, Mapping):
        return not any(map(np.ndim, example.values()))
    return hasattr(example, "iloc") and example.ndim == 1


def _arrays(examples: Sequence[Example], names: list[str]) -> list[Any]:
    """Each row that is given as JSON or as FILE#ROW, as an array. Other examples stay as they are."""
    rows_in, key_of, arrays = cache(_rows_in), cache(column_key), list[Any]()
    for index, example in enumerate(examples):
        try:
            is_text = isinstance(example, str) and example.strip()
            arrays.append(_numbers(_cells(str(example), rows_in), names, key_of) if is_text else example)
        except Unreadable as error:
            raise ExampleError(index, str(error)) from None
    return arrays


def _cells(example: str, rows_in: Callable[[str], list[str]]) -> dict[str, Any]:
    file, _, place = example.rpartition("#")
    if not is_row(example) and place.isdecimal() and len(place) < 20:
        if int(place) >= len(rows := rows_in(file)):
            raise Unreadable(f"is not one of the {len(rows):,} rows of {file}. Rows count from 0.")
        example = rows[int(place)]
    try:
        return dict(json.loads(example))
    except (ValueError, TypeError, RecursionError):
        raise Unreadable(
            f"is '{example:.60}', which is no row of numbers. Give a table with --input, a row of one as "
            "FILE#ROW, or a JSON object."
        ) from None


def _rows_in(file: str) -> list[str]:
    return [row.values[TEXT] for row in read_rows(Path(file), [TEXT], paths=True)]


def _numbers(cells: dict[str, Any], names: list[str], key_of: Callable[[str], str]) -> np.ndarray:
    by_key = {key_of(str(name)): cell for name, cell in cells.items()}
    for name in names:
        if key_of(name) not in by_key:
            raise Unreadable(f"has no column '{name}'. Add it, even if blank.")
        if not isinstance(cell := by_key[key_of(name)], int | float | None):
            fault = "is not a number. Write one such as 4.5, or leave the cell blank."
            if is_number(str(cell)):
                fault = "is ambiguous. Write it as a plain number, such as 1200 or 1.2."
            raise Unreadable(f"has '{cell!s:.40}' under '{name}', which {fault}")
    return np.array([by_key[key_of(name)] for name in names], float)
