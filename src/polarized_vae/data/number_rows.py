"""Tables whose rows are the examples: each is a JSON object, from which a model takes its columns."""

import json
from collections.abc import Iterator

from polarized_vae.data.labels import MAYBE_MISSING, is_missing
from polarized_vae.data.numbers import is_number, number
from polarized_vae.data.table import Row, Table, column_key
from polarized_vae.data.totals import rows_of
from polarized_vae.support.errors import InputError

ROW = " row"  # no column has this key
_BLANKS = {"", "?", "-", "–", "—", ".", "None", *MAYBE_MISSING}

Cells = dict[str, float | str | None]


def is_row(example: object) -> bool:
    return isinstance(example, str) and example.startswith('{"')


def is_numeric(cells: list[str]) -> bool:
    """Most of those that are filled are numbers. The others are then refused, not the column passed over."""
    filled = [cell for cell in cells if not _is_blank(cell)]
    return 2 * sum(map(is_number, filled)) > len(filled)


def as_rows(table: Table) -> str:
    """Gives each row the cell `ROW`, which holds all the others, and returns that key."""
    rows = list(rows_of(table, table.columns[0]))  # any cell may show how a column writes its numbers
    typed = table.header or [name for row in rows if isinstance(row.stored, dict) for name in row.stored]
    names = {column_key(name): name for name in dict.fromkeys(typed)}
    table.rows = _with_cell(rows, {key: names.get(key, key) for key in table.columns})
    table.columns = [*table.columns, ROW]
    return ROW


def row_text(cells: Cells) -> str:
    return json.dumps(cells, ensure_ascii=False)


def _with_cell(rows: list[Row], names: dict[str, str]) -> Iterator[Row]:
    for row in rows:
        if row.values:
            row.values[ROW] = row_text({name: _value(row.values.get(key, "")) for key, name in names.items()})
        yield row


def _value(cell: str) -> float | str | None:
    """What is no number, or is ambiguous, stays text: it is refused only if a model needs it."""
    try:
        return None if _is_blank(cell) else number(cell) + 0.0  # -0 becomes 0
    except InputError:
        return str(cell)


def _is_blank(cell: str) -> bool:
    return cell in _BLANKS or is_missing(cell)
