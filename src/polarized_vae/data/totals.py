"""The rows of totals that close a spreadsheet."""

from collections.abc import Iterator

from polarized_vae.data.numbers import is_number
from polarized_vae.data.table import Row, Table

_WORDS = {"total", "totals", "grand total", "subtotal", "sum", "average", "mean", "count"}


def rows_of(table: Table, column: str) -> Iterator[Row]:
    """The table's rows. A closing one with such a word in `column`, and else only numbers, is broken."""
    held: list[Row] = []  # until a row shows that they are not the last
    for row in table.rows:
        if _sums_up(row, column) or (held and not row.values and not row.fault):
            held.append(row)
        else:
            yield from (*held, row)
            held = []
    for row in held:
        fault = "looks like a row of totals. Delete it or, if it is an example, move it above another."
        yield Row(row.line, {}, f"'{row.values[column]}' {fault}") if row.values else row


def _sums_up(row: Row, column: str) -> bool:
    if len(row.values) < 2 or row.values.get(column, "").lower().rstrip(": ") not in _WORDS:
        return False
    others = (cell.strip("$€£% ") for key, cell in row.values.items() if key != column)
    return all(map(is_number, filter(None, others)))
