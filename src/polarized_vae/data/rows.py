"""Inputs for a trained model, streamed a row at a time."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from polarized_vae.data.columns import example_columns, holds_numbers
from polarized_vae.data.lines import DEFAULT_ENCODING, STANDARD_INPUT
from polarized_vae.data.media import resolved
from polarized_vae.data.number_rows import ROW, as_rows
from polarized_vae.data.readers.formats import open_lines, open_table
from polarized_vae.data.table import PATH, TEXT, Asked, Row, Table, column_key, empty_file, fault_of
from polarized_vae.data.totals import rows_of
from polarized_vae.support.errors import InputError

STEERING = "to:"


def read_rows(
    path: Path | None,
    columns: Sequence[str],
    *,
    optional: Sequence[str] = (),
    text_column: str | None = None,
    paths: bool = False,
    keep_broken: bool = False,
    encoding: str = DEFAULT_ENCODING,
    header: bool | None = None,
) -> Iterator[Row]:
    """Each row's values in `columns`, and in those of `optional` that the file has. Blank rows are kept.

    The column `text` stands for the examples, whatever the file calls them. With `paths` they are files:
    all values but those of `to:` columns are then resolved against the table's folder. A `path` of "-" is
    standard input, and None is standard input taken as an example a line.

    Refuses a file with no rows, without one of `columns`, or with a `to:` column that is not asked for. Also
    refuses a broken row, unless `keep_broken` asks for it as a row with a `fault` and no values.
    """
    keys = {name: column_key(name) for name in (*columns, *optional)}
    asked = Asked(text_column, encoding, tuple(key for key in keys.values() if key != TEXT), header)
    table = open_lines(STANDARD_INPUT, encoding) if path is None else open_table(path, asked)
    if TEXT in keys:
        keys[TEXT] = input_column(table, asked, paths)
    _check_columns(table, {name: keys[name] for name in columns}, asked)
    present = {name: key for name, key in keys.items() if key in table.columns}
    present = {name: key for name, key in present.items() if name == TEXT or key != keys.get(TEXT)}
    files = [name for name in present if paths and not name.startswith(STEERING)]
    required = [keys[name] for name in columns]
    row = None
    for row in rows_of(table, keys.get(TEXT, TEXT)):
        late = [key for key in row.values if key not in table.columns and _is_input(key, asked)]
        fault = fault_of(row, required) or (_late(late[0]) if late else "")
        if fault and not keep_broken:
            raise table.broken(row.line, fault)
        values = {name: row.values.get(key, "") for name, key in present.items()}
        values |= {name: resolved(values[name], table.folder) for name in files}
        yield Row(row.line, {} if fault else values, fault)
    if row is None:
        raise empty_file(table.name)


def input_column(table: Table, asked: Asked, paths: bool) -> str:
    """The one column of examples: of files if `paths`, and else of text."""
    usual = PATH if paths else TEXT
    if usual in table.columns and not asked.text_column:
        return usual
    if paths and not asked.text_column and holds_numbers(table):
        return as_rows(table)
    found = example_columns(table, asked)
    if len(found) > 1:
        raise table.missing(usual, f"Choose '{found[0]}' or '{found[1]}' with --text-column.")
    if not paths and found[0] == ROW:
        table.columns.remove(ROW)
        raise table.missing(usual, "Name the one to read with --text-column.")
    if not paths and not asked.text_column and found[0] in (PATH, table.array_column):
        raise InputError(
            f"{table.name} holds files or arrays, and text is needed. Give a model of that medium."
        )
    return found[0]


def _check_columns(table: Table, required: dict[str, str], asked: Asked) -> None:
    for name, key in required.items():
        if key not in table.columns:
            raise table.missing(name, "Add it, or name it in the header.")
    steerable = [key for key in asked.others if key.startswith(STEERING)]
    for key in table.columns:
        if _is_input(key, asked) and key not in asked.others:
            mend = f"Rename it to one of: {', '.join(steerable)}." if steerable else "Delete it."
            raise InputError(f"{table.name} has a column '{key}', but that cannot be steered here. {mend}")


def _is_input(key: str, asked: Asked) -> bool:
    """A command that reads only the examples ignores `to:` columns, as it does the rest."""
    return key in asked.others or bool(asked.others and key.startswith(STEERING))


def _late(key: str) -> str:
    return f"the first rows have no key '{key}'. Give the first row that key too, even if empty."
