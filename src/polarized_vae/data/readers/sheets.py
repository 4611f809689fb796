"""Whether a workbook's other sheet holds data, or only notes."""

from collections.abc import Sequence
from itertools import zip_longest

from polarized_vae.data.columns import is_prose
from polarized_vae.data.number_rows import is_numeric
from polarized_vae.data.readers.header import TITLE_ROWS, Cells, count, named_header
from polarized_vae.data.table import Asked, column_key


def holds_data(sheet: Sequence[Cells], table: Sequence[Cells], asked: Asked) -> bool:
    """Whether `sheet` is long, has a usual header or that of `table`, or goes on with the table's rows."""
    if len(sheet) > TITLE_ROWS or named_header(sheet, asked) is not None:
        return True
    header = max(table[: TITLE_ROWS + 1], key=count)
    names = {column_key(cell) for cell in header if cell}
    if any(2 * len(names & set(map(column_key, cells))) > len(names) for cells in sheet):
        return True
    own, theirs = _columns(sheet), _columns(table[table.index(header) + 1 :])
    return len(own) == len(theirs) > 0 and all(map(_continues, own, theirs))


def _columns(rows: Sequence[Cells]) -> list[list[str]]:
    """A row of one cell is a title or a note."""
    columns = zip_longest(*(cells for cells in rows if count(cells) > 1), fillvalue="")
    return [list(filter(None, cells)) for cells in columns if any(cells)]


def _continues(cells: list[str], column: list[str]) -> bool:
    if is_numeric(column) or is_numeric(cells):
        return is_numeric(column) and is_numeric(cells)
    if is_prose(column):
        return is_prose(cells, words=1)
    return not _recur(column) or _recur(cells) or not set(cells).isdisjoint(column)


def _recur(cells: list[str]) -> bool:
    """As labels do."""
    return 2 * len(set(cells)) <= len(cells)
