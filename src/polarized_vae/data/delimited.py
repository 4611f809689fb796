"""CSV and TSV, with a header."""

import csv
import logging
import re
from collections.abc import Collection, Iterator
from itertools import chain, islice

from polarized_vae.data.lines import broken_line
from polarized_vae.data.table import Row, Table, column_key, empty_file

logger = logging.getLogger(__name__)

HEADER_SEARCH = 20  # lines
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_KEPT_QUOTES = (
    "%s, line %d: quotation marks round a tab-separated field are kept as part of its text. "
    "If a spreadsheet added them, save the file as CSV."
)

Records = Iterator[tuple[int, list[str]]]  # line number, cells


def read_delimited(name: str, lines: Iterator[str], delimiters: str, expected: Collection[str]) -> Table:
    """A table split at whichever of `delimiters` its header uses, skipping a title above the header."""
    start, first = next(((n, line) for n, line in enumerate(lines, start=1) if line.strip()), (0, ""))
    if not first:
        raise empty_file(name)
    head = [first, *islice(lines, HEADER_SEARCH)]
    skipped, delimiter = _find_header(head, delimiters, expected)
    start += skipped
    if any(line.strip(f"{delimiters} \n") for line in head[:skipped]):
        logger.warning("%s: the header is on line %d, so the lines above it are skipped.", name, start)

    body = chain(head[skipped:], lines)
    # Tab-separated corpora quote nothing, so a quotation mark there is part of a sentence.
    if delimiter == "\t" and not head[skipped].startswith('"'):
        records = _split_at_tabs(name, body, start)
    else:
        records = _split_csv(name, body, start, delimiter)
    header = [column_key(cell) for cell in next(records)[1]]
    for column in filter(None, header):
        if header.count(column) > 1:
            raise broken_line(name, start, f"the header names '{column}' twice. Rename one of them.")
    return Table(name, list(filter(None, header)), _rows(name, records, header, delimiter))


def names_a_column(line: str, delimiter: str, expected: Collection[str]) -> bool:
    return any(column_key(cell) in expected for cell in _filled_cells(line, delimiter))


def _filled_cells(line: str, delimiter: str) -> list[str]:
    return [cell for cell in next(csv.reader([line], delimiter=delimiter), []) if cell.strip()]


def _find_header(head: list[str], delimiters: str, expected: Collection[str]) -> tuple[int, str]:
    """The index and delimiter of the first line that names an expected column, or else of the first line."""
    for index, line in enumerate(head):
        for delimiter in delimiters:
            if names_a_column(line, delimiter, expected):
                return index, delimiter
    return 0, max(delimiters, key=lambda delimiter: len(_filled_cells(head[0], delimiter)))


def _split_at_tabs(name: str, lines: Iterator[str], start: int) -> Records:
    warned = False
    for number, line in enumerate(lines, start):
        cells = line.split("\t")
        for index, cell in enumerate(cells if '"' in line else ()):
            quoted = _QUOTED.fullmatch(cell.strip())
            if quoted and '""' in quoted[0]:  # doubled marks are a spreadsheet's, unmistakably
                cells[index] = quoted[1].replace('""', '"')
            elif quoted and not warned:
                warned = True
                logger.warning(_KEPT_QUOTES, name, number)
        yield number, cells


def _split_csv(name: str, lines: Iterator[str], start: int, delimiter: str) -> Records:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    number = start
    try:
        for cells in reader:
            yield number, cells
            number = start + reader.line_num
    except csv.Error:
        raise broken_line(
            name,
            number,
            "a field opens with a quotation mark and does not end with one. Put the whole field in "
            'quotation marks and double those inside it: """Stop,"" she said."',
        ) from None


def _rows(name: str, records: Records, header: list[str], delimiter: str) -> Iterator[Row]:
    width = max((index + 1 for index, column in enumerate(header) if column), default=0)
    for number, cells in records:
        cells = [cell.strip() for cell in cells]
        if not any(cells):
            yield Row(number, {})
        elif len(cells) < width or any(cells[width:]):
            mend = "Add the missing ones, even if empty."
            if len(cells) > width:
                mend = f"Put a text that holds '{delimiter}' in quotation marks."
                mend = "Remove tabs from inside the texts." if delimiter == "\t" else mend
            raise broken_line(
                name, number, f"the header has {width} fields and this row {len(cells)}. {mend}"
            )
        else:
            yield Row(number, {column: cell for column, cell in zip(header, cells, strict=False) if column})
