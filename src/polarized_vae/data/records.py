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


def split_at_tabs(name: str, lines: Iterator[str], start: int) -> Iterator[Record]:
    """Tab-separated corpora quote nothing, so a quotation mark there is part of a sentence."""
    warned = False
    for number, line in enumerate(lines, start):
        cells = [cell.strip() for cell in line.split("\t")]
        for index, cell in enumerate(cells if '"' in line else ()):
            quoted = _QUOTED.fullmatch(cell)
            if quoted and '""' in quoted[0]:  # doubled marks are a spreadsheet's, unmistakably
                cells[index] = quoted[1].replace('""', '"').strip()
            elif quoted and not warned:
                warned = True
                logger.warning(_KEPT_QUOTES, name, number)
        yield Record(number, cells, line.fault if isinstance(line, BadLine) else "")


def split_csv(name: str, lines: Iterator[str], start: int, delimiter: str, width: int) -> Iterator[Record]:
    """A row that breaks the rules of quoting costs its first line only: the next ones are read again."""
    feed = _Feed(lines)
    number, warned = start, False
    while True:
        feed.start_row()
        try:
            cells = next(csv.reader(feed, delimiter=delimiter, skipinitialspace=True, strict=True))
        except StopIteration:
            return
        except csv.Error:
            cells = None
        fault = ""
        if cells is None or (len(feed.row) > 1 and len(cells) < width):
            line = feed.keep_first_line()
            cells = _as_typed(line, delimiter, width)
            if len(cells) != width:
                fault = _UNCLOSED
            elif not warned and len(cells) > 1:
                warned = True
                logger.warning(_AS_TYPED, name, number)
        elif width == 1 and any(cells[1:]):  # where commas are decimal, a lone column is saved unquoted
            cells = ["".join(feed.row)]
        fault = next((line.fault for line in feed.row if isinstance(line, BadLine)), fault)
        yield Record(number, [cell.strip() for cell in cells], fault)
        number += len(feed.row)


def _as_typed(line: str, delimiter: str, width: int) -> list[str]:
    cells = [line] if width == 1 else line.split(delimiter)
    quoted = [_QUOTED.fullmatch(cell.strip()) for cell in cells]
    return [match[1].replace('""', '"') if match else cell for cell, match in zip(cells, quoted, strict=True)]


class _Feed:
    """The lines of one row, up to the limits on a row. All but the first can be given back."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines, self._again = lines, deque[str]()
        self.start_row()

    def start_row(self) -> None:
        self.row: list[str] = []
        self._length = 0

    def keep_first_line(self) -> str:
        self._again.extendleft(reversed(self.row[1:]))
        del self.row[1:]
        return self.row[0]

    def __iter__(self) -> "_Feed":
        return self

    def __next__(self) -> str:
        if len(self.row) >= MAX_ROW_LINES or self._length > MAX_LINE_LENGTH:
            raise csv.Error
        line = self._again.popleft() if self._again else next(self._lines)
        self.row.append(line)
        self._length += len(line)
        return line
