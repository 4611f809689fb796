"""Tables that are already in Python: lists, dicts, arrays, DataFrames and Hugging Face datasets."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from polarized_vae.data.columns import array_column
from polarized_vae.data.media import array_name
from polarized_vae.data.numbers import with_notations
from polarized_vae.data.readers.cells import class_name, is_blank, is_label_list, typed_row
from polarized_vae.data.rows import input_column
from polarized_vae.data.table import TEXT, Asked, Row, Table, fault_of, header_keys
from polarized_vae.support.errors import InputError
from polarized_vae.support.pixels import SEVERAL_FRAMES, as_array, has_several_frames, is_image

_NAME = "The data"
_ARRAYS = "array"
_KINDS = (
    "Give a file, a list of sentences or of dicts, a dict of columns, an array, a DataFrame or a Dataset."
)


def table_of(source: Any, asked: Asked) -> Table:
    given = _columns(source)
    columns = dict(
        zip(header_keys(_NAME, [str(name) for name, _ in given]), (v for _, v in given), strict=True)
    )
    if len(set(map(len, columns.values()))) > 1:
        sizes = ", ".join(f"{len(values):,} in '{key}'" for key, values in columns.items())
        raise InputError(f"The columns differ in length: {sizes}. Give each a value for every row, or None.")
    firsts = {
        key: next((v for v in values if not is_blank(v)), None) for key, values in columns.items() if key
    }
    plain = [key for key, first in firsts.items() if not _is_nested(first)]
    chosen = array_column(_NAME, plain, [key for key in firsts if _array(firsts[key]) is not None], asked)
    for key in firsts:
        if key not in (*plain, chosen) and all(is_blank(v) or is_label_list(v) for v in columns[key]):
            plain.append(key)
    table = Table(_NAME, [*plain, *filter(None, [chosen])], iter(()), "row", array_column=chosen)
    table.header = [str(name) for name, _ in given]
    table.plain = table.columns == [TEXT] and not isinstance(source, Mapping)
    table.rows = with_notations(_rows(table, [columns[key] for key in table.columns]))
    return table


def is_table(source: Any) -> bool:
    """Whether iterating it would give the names of its columns, or its rows, and not examples."""
    return isinstance(source, Mapping) or any(hasattr(type(source), name) for name in ("columns", "features"))


def examples_in(source: Any, paths: bool) -> list[Any]:
    """A table's examples, one for each row: texts, or with `paths` its files or arrays."""
    table = table_of(source, Asked())
    if not (rows := list(table.rows)):
        return []
    table.rows = iter(rows)
    column = input_column(table, Asked(), paths)
    for row in rows:
        if fault := fault_of(row, [column]):
            raise table.broken(row.line, fault)
    return [table.arrays.get(cell := row.values.get(column, ""), cell) for row in rows]


def _columns(source: Any) -> list[tuple[Any, list[Any]]]:
    """Each library is known by its attributes, so that none has to be installed."""
    if isinstance(source, Mapping):
        if source and all(hasattr(part, "features") for part in source.values()):
            splits = list(source)
            raise InputError(
                f"This is a DatasetDict of {splits}. Give one split, such as data['{splits[0]}']."
            )
        return [(name, _listed(values, f"The column '{name}'")) for name, values in _aligned(source).items()]
    if hasattr(source, "features") and hasattr(source, "with_format"):
        kinds = {name: getattr(kind, "feature", kind) for name, kind in (source.features or {}).items()}
        classes = {name: kind.names for name, kind in kinds.items() if hasattr(kind, "names")}
        return [
            (name, [class_name(index, classes[name]) for index in values] if name in classes else values)
            for name, values in _columns(source.with_format(None).__iter__())
        ]
    if hasattr(source, "iloc") and hasattr(source, "columns"):
        return [(name, _listed(series, name)) for name, series in source.items()]
    if hasattr(source, "__arrow_c_stream__") and hasattr(source, "columns"):
        import pyarrow

        return list(pyarrow.table(source).to_pydict().items())
    items = _listed(source, _NAME)
    filled = [item for item in items if not is_blank(item)]
    if filled and all(isinstance(item, Mapping) for item in filled):
        names = dict.fromkeys(name for item in filled for name in item)
        return [(name, [None if is_blank(row) else row.get(name) for row in items]) for name in names]
    if all(isinstance(item, str) for item in filled):
        return [(TEXT, items)]
    if _array(filled[0]) is not None:
        return [(_ARRAYS, items)]
    types = " and ".join(sorted({type(item).__name__ for item in filled}))
    raise InputError(f"{_NAME} is a list of {types}. {_KINDS}")


def _aligned(columns: Mapping[Any, Any]) -> Mapping[Any, Any]:
    """Series are matched by their index, as in a DataFrame, and take the order of the first."""
    indexes = [values.index for values in columns.values() if hasattr(values, "iloc")]
    if all(index.equals(indexes[0]) for index in indexes):
        return columns
    same_rows = all(index.is_unique and set(index) == set(indexes[0]) for index in indexes)
    if not same_rows or len(indexes) < len(columns):
        raise InputError(
            "The columns are Series with different indexes, so their rows do not pair up. "
            "Give one DataFrame, or call .tolist() on each to pair them by position."
        )
    return {name: values.loc[indexes[0]] for name, values in columns.items()}


def _listed(values: Any, what: str) -> list[Any]:
    if hasattr(values, "iloc"):  # iterating a pandas Series would widen its 32-bit floats
        return list(values.array)
    if isinstance(values, str | bytes) or not isinstance(values, Iterable) or getattr(values, "ndim", 1) == 0:
        raise InputError(f"{what} is a single {type(values).__name__}. {_KINDS}")
    return list(values)


def _is_nested(value: Any) -> bool:
    is_array = hasattr(value, "__array_interface__") or hasattr(value, "__array__")
    return (
        isinstance(value, list | tuple | set | Mapping)
        or is_image(value)
        or (is_array and np.ndim(value) > 0)
    )


def _array(value: Any) -> np.ndarray | None:
    """The value as a vector or an image, if it is one."""
    try:
        array = as_array(value) if _is_nested(value) else np.empty(0)
    except ValueError:  # ragged
        return None
    return array if array.size and array.dtype.kind in "biuf" and 1 <= array.ndim <= 3 else None


def _rows(table: Table, columns: list[list[Any]]) -> Iterator[Row]:
    for number, row in enumerate(zip(*columns, strict=True), start=1):
        values = dict(zip(table.columns, row, strict=True))
        if table.array_column and not is_blank(values[table.array_column]):
            if has_several_frames(values[table.array_column]):
                yield Row(number, {}, f"it {SEVERAL_FRAMES}")
                continue
            array = _array(values[table.array_column])
            if array is None:
                yield Row(
                    number, {}, "it is not an array of numbers, as the first row is. Mend it, or delete it."
                )
                continue
            values[table.array_column] = name = array_name(array)
            table.arrays[name] = array
        yield typed_row(number, values)
