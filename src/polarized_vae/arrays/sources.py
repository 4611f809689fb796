"""What an example may be given as: a path, a row `FILE#ROW`, a file's bytes, or an array."""

import io
import os
from functools import lru_cache
from pathlib import Path
from typing import TypeAlias

import numpy as np

from polarized_vae.data import read_vectors
from polarized_vae.data.number_rows import is_row
from polarized_vae.support.errors import InputError
from polarized_vae.support.pixels import SEVERAL_FRAMES, as_array, has_several_frames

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
        self._table = lru_cache(maxsize=8)(_table)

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
        if row is not None and row >= (count := len(table) if table.ndim > 1 else 0):
            raise Unreadable(f"is not one of the {count:,} rows of its file. Rows count from 0.")
        return _numbers(table if row is None else table[row])


def _locate(name: str) -> tuple[Path, int | None]:
    if is_row(name):
        raise Unreadable("is a row of numbers, and this model reads files. List those in a column 'path'.")
    file, _, row = name.rpartition("#")
    # Unlike Path.is_file, this is False for a name that is too long or holds a null byte.
    if os.path.isfile(name):  # noqa: PTH113
        return Path(name), None
    if row.isdecimal() and len(row) < 20 and os.path.isfile(file):  # noqa: PTH113
        return Path(file), int(row)
    raise Unreadable("is not a file. Check the path: in a table, it counts from the table's folder.")


def _table(path: Path) -> np.ndarray:
    try:
        return read_vectors(path)
    except InputError as error:
        raise Unreadable(f"cannot be read: {error}") from None


def _npy(content: io.BytesIO) -> np.ndarray:
    try:
        return np.lib.format.read_array(content, allow_pickle=False)
    except Exception:  # a damaged header fails in Python's own parser, in many ways
        raise Unreadable("is not a whole .npy file of numbers. Save it again with numpy.save.") from None


def _numbers(values: object) -> np.ndarray:
    if has_several_frames(values):
        raise Unreadable(SEVERAL_FRAMES)
    try:
        array = as_array(values)
    except (ValueError, TypeError, RuntimeError, OSError):  # ragged lists, a GPU's tensor, or a cut image
        array = np.array(None)
    if array.dtype.kind not in "buif" or not array.ndim or not array.size:
        raise Unreadable("is empty or does not hold only numbers. Give a path, or an array of numbers.")
    return array


def require_finite(array: np.ndarray) -> np.ndarray:
    if not np.isfinite(array).all():
        raise Unreadable("holds NaN or an infinity. Replace those with numbers.")
    return array
