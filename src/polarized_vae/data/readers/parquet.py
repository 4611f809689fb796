"""Parquet: a table, or vectors in a column of lists."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from polarized_vae.data.columns import array_column
from polarized_vae.data.limits import packed_too_tightly, unpacked_limit
from polarized_vae.data.lines import naming_file
from polarized_vae.data.numbers import with_notations
from polarized_vae.data.readers.cells import class_name, typed_row
from polarized_vae.data.table import Asked, Row, Table, header_keys
from polarized_vae.support.errors import InputError

_BATCH_BYTES = 500_000_000  # the most that a batch can take, were each of its cells the column's longest


def read_parquet(path: Path, asked: Asked) -> Table:
    with _opened(path) as file:
        schema = file.schema_arrow
    fields = dict(zip(header_keys(str(path), schema.names), schema, strict=True))
    plain = {key: field.name for key, field in fields.items() if key and not pa.types.is_nested(field.type)}
    plain.pop("__index_level_0__", None)  # pandas' row numbers
    lists = [key for key, field in fields.items() if field.name in _vector_names(schema)]
    vectors = array_column(str(path), plain, lists, asked)
    for key, field in fields.items():
        if key != vectors and _is_list_of(field.type, _is_label):
            plain[key] = field.name
    rows = with_notations(_rows(path, plain, _class_names(schema), vectors))
    return Table(
        str(path), [*plain, *filter(None, [vectors])], rows, "row", array_column=vectors, header=schema.names
    )


def stored_rows(path: Path) -> Iterator[dict[str, Any]]:
    """Every column of each row, under its own name and with its own type."""
    with _opened(path) as file:
        for batch in _batches(path, file, names := file.schema_arrow.names):
            columns = []
            for column in batch.columns:
                try:
                    columns.append(column.to_pylist())
                except ValueError:  # nanoseconds, without pandas
                    columns.append(_values(column, None))
            yield from (dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True))


def read_parquet_vectors(path: Path) -> np.ndarray:
    with _opened(path) as file:
        names = _vector_names(file.schema_arrow)
        if len(names) != 1:
            raise InputError(
                f"{path} has {len(names)} columns of lists of numbers. Save it with exactly one."
            )
        blocks, sizes = [], list[int]()
        for batch in _batches(path, file, names):
            sizes += batch[0].value_lengths().fill_null(0).to_pylist()
            blocks.append(batch[0].flatten().to_numpy(zero_copy_only=False))
    if not any(sizes):
        raise InputError(f"{path} holds no vectors. Give at least one.")
    for number, size in enumerate(sizes, start=1):
        if size != sizes[0]:
            raise InputError(
                f"{path}, row {number}: it has {size} numbers, and row 1 {sizes[0]}. Give each as many."
            )
    return np.concatenate(blocks).reshape(len(sizes), -1)


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    with naming_file(path), path.open("rb") as file:
        try:
            yield pq.ParquetFile(file)
        except (pa.ArrowException, OSError, UnicodeError, OverflowError) as error:
            raise InputError(f"{path} is not a whole Parquet file ({error}). Save it again.") from None


def _vector_names(schema: Any) -> list[str]:
    """Beside lists of floats, lists of integers are labels."""
    floats = [field.name for field in schema if _is_list_of(field.type, pa.types.is_floating)]
    return floats or [field.name for field in schema if _is_list_of(field.type, pa.types.is_integer)]


def _is_label(kind: Any) -> bool:
    return pa.types.is_integer(kind) or pa.types.is_string(kind) or pa.types.is_large_string(kind)


def _is_list_of(kind: Any, is_item: Callable[[Any], bool]) -> bool:
    is_list = pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind)
    return is_list and is_item(kind.value_type)


def _class_names(schema: Any) -> dict[str, list[str]]:
    with suppress(KeyError, TypeError, ValueError, AttributeError):  # any other writer leaves none
        features = json.loads(schema.metadata[b"huggingface"])["info"]["features"]
        kinds = {name: kind.get("feature", kind) for name, kind in features.items() if isinstance(kind, dict)}
        return {name: kind["names"] for name, kind in kinds.items() if "names" in kind}
    return {}


def _batches(path: Path, file: Any, names: list[str]) -> Iterator[Any]:
    """A file may store a value once and repeat it without end, so what comes out is counted too."""
    room = unpacked_limit(path)
    groups = [file.metadata.row_group(index) for index in range(file.num_row_groups)]
    chunks = [group.column(index) for group in groups for index in range(group.num_columns)]
    if sum(max(chunk.total_uncompressed_size, chunk.num_values) for chunk in chunks) > room:
        raise packed_too_tightly(path)
    largest = max((group.total_byte_size for group in groups), default=0)
    for batch in file.iter_batches(min(1024, _BATCH_BYTES // (largest + 1) + 1), columns=names):
        room -= sum(_stored(column).nbytes for column in batch.columns)
        if room < 0:
            raise packed_too_tightly(path)
        yield batch


def _stored(column: Any) -> Any:
    return column.dictionary_decode() if pa.types.is_dictionary(column.type) else column


def _rows(
    path: Path, plain: dict[str, str], classes: dict[str, list[str]], vectors: str | None
) -> Iterator[Row]:
    done = 0
    with _opened(path) as file:
        for batch in _batches(path, file, list(plain.values())):
            columns = {key: _values(batch[name], classes.get(name)) for key, name in plain.items()}
            if vectors:
                columns[vectors] = [f"{path.name}#{done + index}" for index in range(batch.num_rows)]
            for values in zip(*columns.values(), strict=True):
                done += 1
                yield typed_row(done, dict(zip(columns, values, strict=True)))


def _values(column: Any, names: list[str] | None) -> list[Any]:
    if names:
        return [class_name(index, names) for index in column.to_pylist()]
    if pa.types.is_floating(column.type):  # as a Python float, a 32-bit 4.1 is 4.099999904632568
        return list(column.to_numpy(zero_copy_only=False))
    if getattr(column.type, "unit", "") == "ns":  # Python's own types cannot hold these
        return column.cast(pa.int64() if pa.types.is_duration(column.type) else pa.string()).to_pylist()
    return column.to_pylist()
