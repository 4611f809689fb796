"""Parquet, with the types that the input's columns had."""

from collections.abc import Iterable
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from polarized_vae.jobs.writers import Columns, Copied, cell_text

_TYPES = {
    str: pa.string(),
    int: pa.int64(),
    float: pa.float64(),
    bool: pa.bool_(),
    list: pa.list_(pa.float32()),
}
_GROUP = 4096  # rows
_MISFITS = (pa.ArrowException, TypeError, OverflowError, UnicodeError)


class ParquetWriter:
    """Its file can be read only once it is closed."""

    def __init__(self, path: Path, columns: Columns) -> None:
        types = {
            name: _type_of(own) if isinstance(own, Copied) else _TYPES[own] for name, own in columns.items()
        }
        self._schema = pa.schema(types, _class_names(columns))
        self._file = path.open("wb")
        self._writer, self._waiting = pq.ParquetWriter(self._file, self._schema), list[dict[str, Any]]()

    def write(self, rows: Iterable[dict[str, Any]]) -> None:
        self._waiting += rows
        if len(self._waiting) >= _GROUP:
            self._write_group()

    def close(self) -> None:
        with self._file, self._writer:
            self._write_group()

    def _write_group(self) -> None:
        rows, self._waiting = self._waiting, []
        if rows:
            arrays = [_array([row.get(own.name) for row in rows], own.type) for own in self._schema]
            self._writer.write_batch(pa.record_batch(arrays, schema=self._schema))


def _array(values: list[Any], kind: Any) -> Any:
    if kind == pa.string():
        texts = (own if own is None else cell_text(own).encode(errors="backslashreplace") for own in values)
        return pa.array(texts, kind)
    try:
        return pa.array(values, kind)
    except _MISFITS:  # times in nanoseconds were read as text
        return pa.array(values).cast(kind)


def _type_of(column: Copied) -> Any:
    """Cells that share no type are written as text."""
    tables, name = [own for own in column.tables if column.name in own.kinds], column.name
    stored = {pq.read_schema(own.path).field(name).type if own.is_parquet else None for own in tables}
    if len(stored) == 1 and (kind := stored.pop()) is not None:
        # Rewrites may outnumber what a narrow index can count.
        return (
            pa.dictionary(pa.int32(), kind.value_type, kind.ordered) if pa.types.is_dictionary(kind) else kind
        )
    kinds = set(chain.from_iterable(own.kinds[name] for own in tables)) - {type(None)}
    if kinds in ({list}, {dict}):
        return _nested_type(record.cells.get(name) for own in tables for record in own)
    return (
        pa.float64()
        if kinds == {int, float}
        else _TYPES.get(kinds.pop() if len(kinds) == 1 else str, pa.string())
    )


def _nested_type(values: Iterable[Any]) -> Any:
    remaining, schema = iter(values), pa.schema({"cells": pa.null()})
    try:
        while part := list(islice(remaining, _GROUP)):
            schema = pa.unify_schemas(
                [schema, pa.table({"cells": part}).schema], promote_options="permissive"
            )
        pq.ParquetWriter(pa.BufferOutputStream(), schema).close()  # it has no type for an empty object
    except _MISFITS:
        return pa.string()
    return schema.types[0]


def _class_names(columns: Columns) -> dict[bytes, bytes]:
    """Hugging Face keeps the names of a label's numbers beside the columns."""
    first = next(iter(columns.values()))
    if not (isinstance(first, Copied) and first.tables[0].is_parquet):
        return {}
    stored = pq.read_schema(first.tables[0].path).metadata or {}
    return {key: value for key, value in stored.items() if key == b"huggingface"}
