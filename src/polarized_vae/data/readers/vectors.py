"""Files that hold a vector in each row."""

from pathlib import Path

import numpy as np

from polarized_vae.data.lines import naming_file
from polarized_vae.data.table import PATH, Row, Table
from polarized_vae.support.errors import InputError


def read_vectors(path: Path) -> np.ndarray:
    """The array in a .npy file, mapped and not loaded, or the column of lists in a Parquet file."""
    if path.suffix.lower() == ".parquet":
        from polarized_vae.data.readers.parquet import read_parquet_vectors

        return read_parquet_vectors(path)
    with naming_file(path):
        try:
            array = np.lib.format.open_memmap(path, mode="r")  # never unpickles
        except (ValueError, EOFError, OverflowError) as error:
            raise InputError(
                f"{path} is not a whole .npy file of numbers ({error}). Save it again."
            ) from None
    if array.dtype.kind not in "biuf":
        raise InputError(f"{path} holds {array.dtype}, not real numbers. Save an array of floats.")
    return array


def read_npy(path: Path) -> Table:
    shape = read_vectors(path).shape
    if len(shape) not in (1, 2) or not all(shape):
        raise InputError(
            f"{path} has the shape {shape}. Give one vector, or a 2-D array with one in each row."
        )
    names = (f"{path.name}#{index}" for index in range(shape[0])) if len(shape) == 2 else [path.name]
    rows = (Row(number, {PATH: name}) for number, name in enumerate(names, start=1))
    return Table(str(path), [PATH], rows, "row", array_column=PATH)
