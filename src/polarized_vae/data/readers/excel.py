"""The table in an Excel workbook."""

import logging
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import iterparse

import openpyxl
from openpyxl.worksheet.cell_range import CellRange

from polarized_vae.data.limits import packed_too_tightly, unpacked_limit
from polarized_vae.data.lines import naming_file
from polarized_vae.data.numbers import with_notations
from polarized_vae.data.readers.cells import cell_text, cells_fault
from polarized_vae.data.readers.delimited import rows_under
from polarized_vae.data.readers.header import HEAD_ROWS, find_start, name_columns
from polarized_vae.data.readers.records import Record
from polarized_vae.data.readers.sheets import holds_data
from polarized_vae.data.table import Asked, Table, empty_file
from polarized_vae.support.errors import InputError, unknown_choice

logger = logging.getLogger(__name__)

_SHEET_ROWS = 1_048_576  # Excel's own limit


def read_excel(path: Path, title: str, asked: Asked) -> Table:
    """The sheet with this `title`, or else the only one with a table. Formulas give their stored results."""
    merged: list[CellRange] = []
    records = _records(path, title, asked, merged)
    head = list(islice(records, HEAD_ROWS))
    if not head:
        raise empty_file(str(path))
    width = max(len(record.cells) for record in head)
    cells = [_padded(record, width).cells for record in head]
    start = find_start(str(path), cells, asked)
    header = name_columns(str(path), f"row {head[start.row].line}", cells, start)
    body = (_padded(record, len(header)) for record in chain(head[start.row + start.has_header :], records))
    excess = "Give each column a name, or delete the cells beside the table."
    rows = rows_under(header, _filled_down(body, merged), excess)
    typed = cells[start.row] if start.has_header else header
    return Table(str(path), list(filter(None, header)), with_notations(rows), "row", header=typed)


def _padded(record: Record, width: int) -> Record:
    return record._replace(cells=record.cells + [""] * (width - len(record.cells)))


def _filled_down(records: Iterator[Record], merged: list[CellRange]) -> Iterator[Record]:
    """A merged cell stores its value in its first row only."""
    starting = defaultdict(list)
    for area in merged:
        starting[area.min_row].append(area)
    held: dict[int, tuple[str, int]] = {}  # by column: a value, and the last row that it covers
    for record in records:
        for area in starting.get(record.line, ()):
            if area.min_col <= len(record.cells):
                held[area.min_col - 1] = record.cells[area.min_col - 1], area.max_row
        for column, (value, last) in held.items() if any(record.cells) else ():
            if record.line <= last and column < len(record.cells):
                record.cells[column] = value
        yield record


def _records(path: Path, title: str, asked: Asked, merged: list[CellRange]) -> Iterator[Record]:
    """Fills `merged` before the first record."""
    with naming_file(path), path.open("rb") as file:
        try:
            if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > unpacked_limit(path):
                raise packed_too_tightly(path)
            with warnings.catch_warnings(action="ignore"):  # of styles and other things that are not cells
                book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
            if title and title not in book.sheetnames:
                raise unknown_choice(f"sheet of {path}:", title, book.sheetnames)
            sheet = book[title] if title else _only_table(path, book, asked)
            with sheet._get_source() as source:  # a streamed sheet has no `merged_cells`
                for _, element in iterparse(source):
                    if element.tag.endswith("}mergeCell"):
                        merged.append(CellRange(element.get("ref")))
                    element.clear()
            yield from _sheet_records(path, sheet)
        except InputError:
            raise
        except Exception as error:  # openpyxl lets through whatever its zip and XML readers raise
            raise InputError(f"{path} is not a whole Excel workbook ({error}). Save it again.") from None


def _only_table(path: Path, book: Any, asked: Asked) -> Any:
    """The longest visible sheet. Refuses a workbook whose other sheets are more than short notes."""
    heads = {
        sheet.title: [record.cells for record in islice(_sheet_records(path, sheet), HEAD_ROWS)]
        for sheet in book.worksheets
        if sheet.sheet_state == "visible"
    }
    titles = [title for title, head in heads.items() if head]
    if not titles:
        raise empty_file(str(path))
    longest = max(titles, key=lambda title: len(heads[title]))
    for title in set(titles) - {longest}:
        if holds_data(heads[title], heads[longest], asked):
            raise InputError(
                f"{path} has several sheets of data: {', '.join(titles)}. "
                f"Name one, as in '{path}#{longest}', or give each in that way."
            )
    if len(titles) > 1:
        logger.info("%s: only '%s' is read. Its other sheets are notes.", path, longest)
    return book[longest]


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
    if isinstance(cell.value, str):
        return cell.value.replace("_x000D_", "").strip()  # openpyxl leaves a carriage return escaped
    return cell_text(cell.value)
