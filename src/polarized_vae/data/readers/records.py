"""Lines to cells, by the rules of CSV or at tabs."""

import csv
import logging
import re
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from polarized_vae.data.limits import MAX_LINE_LENGTH, MAX_ROW_LINES
from polarized_vae.data.lines import BadLine

logger = logging.getLogger(__name__)

_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_KEPT_QUOTES = (
    "%s, line %d: quotation marks round a tab-separated field are kept as part of its text. "
    "If a spreadsheet added them, save the file as CSV."
)
_UNCLOSED = (
    "a field opens with a quotation mark and does not end with one. Put the whole field in "
    'quotation marks and double those inside it: """Stop,"" she said."'
)
_AS_TYPED = (
    "%s, line %d: a field opens with a quotation mark and does not end with one, so it is read as typed."
)


class Record(NamedTuple):
    line: int
    cells: list[str]
    fault: str = ""


def split_at_tabs(name: str, lines: Iterator[str], start: int, width: int) -> Iterator[Record]:
    """Tab-separated corpora quote nothing, so a quotation mark there is part of a sentence.

    It is a spreadsheet's only where that is unmistakable: doubled, or round a tab or line break that would
    break the table.
    """
    feed = _Feed(lines)
    number, warned = start, False
    while line := feed.start_row():
        cells = [cell.strip() for cell in line.split("\t")]
        if '"' in line:
            by_rules = feed.quoted_cells("\t") if line.startswith('"') or '\t"' in line else None
            if (
                by_rules
                and len(by_rules) == width
                and any(part.count("\t") != width - 1 for part in feed.row)
            ):
                cells = [cell.strip() for cell in by_rules]
            else:
                feed.keep_first_line()
                if not warned and any(_QUOTED.fullmatch(cell) and '""' not in cell for cell in cells):
                    warned = True
                    logger.warning(_KEPT_QUOTES, name, number)
                cells = [_unquoted(cell) if '""' in cell else cell for cell in cells]
        yield Record(number, cells, feed.fault())
        number += len(feed.row)


def split_csv(name: str, lines: Iterator[str], start: int, delimiter: str, width: int) -> Iterator[Record]:
    """A row that breaks the rules of quoting costs its first line only: the next ones are read again."""
    feed = _Feed(lines)
    number, warned = start, False
    while line := feed.start_row():
        cells = feed.quoted_cells(delimiter) if '"' in line else line.split(delimiter)
        fault = ""
        if cells is None or (len(feed.row) > 1 and len(cells) < width):
            feed.keep_first_line()
            cells = [_unquoted(cell.strip()) for cell in ([line] if width == 1 else line.split(delimiter))]
            if len(cells) != width:
                fault = _UNCLOSED
            elif not warned:
                warned = True
                logger.warning(_AS_TYPED, name, number)
        elif width == 1 and any(map(str.strip, cells[1:])):
            cells = ["".join(feed.row)]  # where commas are decimal, a lone column is saved without quotes
        yield Record(number, [cell.strip() for cell in cells], feed.fault() or fault)
        number += len(feed.row)


def _unquoted(cell: str) -> str:
    quoted = _QUOTED.fullmatch(cell)
    return quoted[1].replace('""', '"').strip() if quoted else cell


class _Feed:
    """The lines of one row, up to the limits on a row. All but the first can be given back."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines, self._again = lines, deque[str]()
        self.row: list[str] = []

    def start_row(self) -> str:
        """The row's first line, or "" at the end."""
        self.row = [self._next_line()]
        return self.row[0]

    def quoted_cells(self, delimiter: str) -> list[str] | None:
        """The row by the rules of CSV, which may take further lines, or None if it breaks them."""
        try:
            return next(
                csv.reader(self._row_lines(), delimiter=delimiter, skipinitialspace=True, strict=True)
            )
        except csv.Error:
            return None

    def keep_first_line(self) -> None:
        self._again.extendleft(reversed(self.row[1:]))
        del self.row[1:]

    def fault(self) -> str:
        return next((line.fault for line in self.row if isinstance(line, BadLine)), "")

    def _row_lines(self) -> Iterator[str]:
        yield self.row[0]
        length = len(self.row[0])
        while len(self.row) < MAX_ROW_LINES and length <= MAX_LINE_LENGTH and (line := self._next_line()):
            self.row.append(line)
            length += len(line)
            yield line

    def _next_line(self) -> str:
        return self._again.popleft() if self._again else next(self._lines, "")
