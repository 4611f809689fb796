"""The table in an Excel workbook."""

import logging
import warnings
import zipfile
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import openpyxl

from polarized_vae.data.limits import packed_too_tightly, unpacked_limit
from polarized_vae.data.lines import naming_file
from polarized_vae.data.readers.cells import cell_text, cells_fault
from polarized_vae.data.readers.delimited import rows_under
from polarized_vae.data.readers.header import HEAD_ROWS, find_start, name_columns
from polarized_vae.data.readers.records import Record
from polarized_vae.data.table import Asked, Table, empty_file
from polarized_vae.support.errors import InputError

logger = logging.getLogger(__name__)

_LONG_SHEET = 100  # rows: more than a sheet of notes has
_SHEET_ROWS = 1_048_576  # Excel's own limit


def read_excel(path: Path, asked: Asked) -> Table:
    """The first visible sheet that is long, or else the longest. Formulas give their stored results."""
    records = _records(path)
    first = next(records, None)
    if first is None:
        raise empty_file(str(path))
    head = [first, *islice(records, HEAD_ROWS)]
    width = max(len(record.cells) for record in head)
    cells = [_padded(record, width).cells for record in head]
    start = find_start(cells, asked)
    header = name_columns(str(path), f"row {head[start.row].line}", cells, start)
    body = (_padded(record, len(header)) for record in chain(head[start.row + start.has_header :], records))
    rows = rows_under(header, body, "Give each column a name, or delete the cells beside the table.")
    return Table(str(path), list(filter(None, header)), rows, "row")


def _padded(record: Record, width: int) -> Record:
    return record._replace(cells=record.cells + [""] * (width - len(record.cells)))


def _records(path: Path) -> Iterator[Record]:
    with naming_file(path), path.open("rb") as file:
        try:
            if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > unpacked_limit(path):
                raise packed_too_tightly(path)
            with warnings.catch_warnings(action="ignore"):  # of styles and other things that are not cells
                book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            sizes = [sum(1 for _ in islice(_sheet_records(path, sheet), _LONG_SHEET)) for sheet in sheets]
            if any(sizes):
                chosen = sheets[sizes.index(max(sizes))]
                if sum(map(bool, sizes)) > 1:
                    logger.warning("%s: of its sheets, only '%s' is read.", path, chosen.title)
                yield from _sheet_records(path, chosen)
        except InputError:
            raise
        except Exception as error:  # openpyxl lets through whatever its zip and XML readers raise
            raise InputError(f"{path} is not a whole Excel workbook ({error}). Save it again.") from None


def _sheet_records(path: Path, sheet: Any) -> Iterator[Record]:
    """The rows from the first that holds something to the last, each without the blanks at its end."""
    sheet.reset_dimensions()  # some programs store a wrong size, which would cut the table
    last, room = 0, unpacked_limit(path)
    for number, row in enumerate(sheet.iter_rows(), start=1):
        if number > _SHEET_ROWS:
            raise InputError(
                f"{path} has over {_SHEET_ROWS:,} rows, which Excel does not allow. Save it as CSV."
            )
        cells = ["" if cell.value is None else _as_shown(cell) for cell in row]
        # One stray cell at the far right makes a row of 16,384, and a text stored once may fill every cell.
        room -= len(cells) + sum(map(len, cells))
        if room < 0:
            raise packed_too_tightly(path)
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield from (Record(blank, []) for blank in range(last + 1, number) if last)
            yield Record(number, cells, cells_fault(cells))
            last = number


def _as_shown(cell: Any) -> str:
    if type(cell.value) is int and set(cell.number_format) == {"0"}:  # 007 is the number 7, shown as 000
        return str(cell.value).zfill(len(cell.number_format))
    return cell_text(cell.value).replace("_x000D_", "").strip()  # openpyxl leaves a carriage return escaped
