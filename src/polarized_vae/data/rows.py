"""Inputs for a trained model, streamed a row at a time."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from polarized_vae.data.formats import open_table
from polarized_vae.data.lines import DEFAULT_ENCODING
from polarized_vae.data.table import Row, column_key, empty_file

__all__ = ["Row", "read_rows"]


def read_rows(
    path: Path | None,
    columns: Sequence[str],
    *,
    optional: Sequence[str] = (),
    encoding: str = DEFAULT_ENCODING,
) -> Iterator[Row]:
    """Each row's values in `columns`, and in those of `optional` that the file has.

    A `path` of None is standard input. That and a plain-text file have the single column `text`.
    Blank rows are kept, with empty values. Refuses a file with no rows or without one of `columns`.
    """
    keys = {name: column_key(name) for name in (*columns, *optional)}
    table = open_table(path, set(keys.values()), encoding)
    for name in columns:
        if keys[name] not in table.columns:
            raise table.missing(name, "Add it, or name it in the header.")
    present = {name: key for name, key in keys.items() if key in table.columns}
    row = None
    for row in table.rows:
        values = {
            name: table.cell(row, key) if name in columns else row.values.get(key, "")
            for name, key in present.items()
        }
        yield Row(row.line, values)
    if row is None:
        raise empty_file(table.name)
