"""What an example may be given as: a path, a row `FILE#ROW`, a file's bytes, or an array."""

import io
import os
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

MAX_FILE_BYTES = 2**30  # of an image or a recording; files of vectors are read a row at a time

Example: TypeAlias = str | os.PathLike[str] | bytes | np.ndarray | None
Opened: TypeAlias = Path | io.BytesIO | np.ndarray


class Unreadable(Exception):
    """Its message goes on from "which", and ends with the mend."""


def is_blank(example: object) -> bool:
    return example is None or (isinstance(example, str) and not example.strip())


def name_of(example: object) -> str:
    if isinstance(example, str | os.PathLike):
        return f"'{os.fspath(example):.200}'"
    if isinstance(example, np.ndarray):
        return f"an array of shape {example.shape}"
    return "a file's content" if isinstance(example, bytes) else f"a {type(example).__name__}"


class Opener:
    """Arrays are checked and returned, and other files left to their medium. Holds the last tables open."""

    def __init__(self) -> None:
        self._table: Callable[[Path], Any] = lru_cache(maxsize=8)(_table)

    def __call__(self, example: Example) -> Opened:
        if isinstance(example, bytes):
            content = io.BytesIO(example)
            return _numbers(_npy(content)) if example.startswith(np.lib.format.MAGIC_PREFIX) else content
        if not isinstance(example, str | os.PathLike):
            return _numbers(example)
        path, row = _locate(os.fspath(example))
        if path.suffix.lower() not in (".npy", ".parquet"):
            if row is not None:
                raise Unreadable("names a row of a file that has none. Rows are read from .npy and Parquet.")
            if path.stat().st_size > MAX_FILE_BYTES:
                raise Unreadable(
                    f"is larger than the limit of {MAX_FILE_BYTES >> 30} GB. Shorten or shrink it."
                )
            return path
        table = self._table(path)
        if row is None and isinstance(table, np.ndarray):
            return _numbers(table)
        count = len(table) if getattr(table, "ndim", 1) else 0
        if row is None or row >= count:
            raise Unreadable(f"is not one of the {count:,} rows of its file. Name one as FILE#ROW, from 0.")
        return _numbers(table[row] if isinstance(table, np.ndarray) else table[row].as_py())


def _locate(name: str) -> tuple[Path, int | None]:
    file, _, row = name.rpartition("#")
    # Unlike Path.is_file, this is False for a name that is too long or holds a null byte.
    if os.path.isfile(name):  # noqa: PTH113
        return Path(name), None
    if row.isdecimal() and len(row) < 20 and os.path.isfile(file):  # noqa: PTH113
        return Path(file), int(row)
    raise Unreadable("is not a file. Check the path: in a table, it counts from the table's folder.")


def _table(path: Path) -> Any:
    return _npy(path) if path.suffix.lower() == ".npy" else _parquet(path)


def _npy(source: Path | io.BytesIO) -> np.ndarray:
    try:
        if isinstance(source, Path):
            return np.lib.format.open_memmap(source, "r")
        return np.lib.format.read_array(source, allow_pickle=False)
    except Exception:  # a damaged header fails in Python's own parser, in many ways
        raise Unreadable(
            "is not a whole .npy file of numbers. Save it again with numpy.save; pickles are never opened."
        ) from None


def _parquet(path: Path) -> Any:
    import pyarrow as pa
    import pyarrow.parquet as pq

    lists = (pa.ListType, pa.LargeListType, pa.FixedSizeListType)
    try:
        names = [field.name for field in pq.read_schema(path) if isinstance(field.type, lists)]
        if len(names) != 1:
            raise Unreadable(f"has {len(names)} columns of lists. Keep the vectors in exactly one.")
        return pq.read_table(path, columns=names).column(0)
    except (pa.ArrowException, OSError):
        raise Unreadable("is not a whole Parquet file. Save it again.") from None


def _numbers(values: object) -> np.ndarray:
    try:
        array = np.asarray(values)
    except (ValueError, TypeError, RuntimeError):  # ragged lists, or a tensor that NumPy cannot view
        array = np.array(None)
    if array.dtype.kind not in "buif" or not array.ndim or not array.size:
        raise Unreadable("is empty or does not hold only numbers. Give a path, or an array of numbers.")
    return array


def require_finite(array: np.ndarray) -> np.ndarray:
    if not np.isfinite(array).all():
        raise Unreadable("holds NaN or an infinity. Replace those with numbers.")
    return array
