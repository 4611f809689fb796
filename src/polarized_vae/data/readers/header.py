"""Where a table starts: below any title, with a header or without."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from polarized_vae.data.columns import KNOWN_NAMES, is_prose, is_text_name, word_count
from polarized_vae.data.media import medium_of
from polarized_vae.data.numbers import is_number
from polarized_vae.data.table import Asked, column_key, header_keys
from polarized_vae.support.errors import InputError

logger = logging.getLogger(__name__)

TITLE_ROWS = 20
HEAD_ROWS = 200
HEADER_FLAGS = "Pass --header if it names the columns, or --no-header if it is data (header= in Python)."
_LABEL_NAMES = frozenset({"id", "label", "labels", "category", "intent", "sentiment", "score", "rating"})

Cells = list[str]


class HeaderInDoubt(InputError):
    """Nothing shows whether a table's first row is its header."""


class Start(NamedTuple):
    row: int  # the header, or else the first row of data
    has_header: bool


def find_start(name: str, head: Sequence[Cells], asked: Asked) -> Start:
    """Refuses a first row that nothing marks as a header or as data, unless `asked.header` says which."""
    has_header = False if re.fullmatch(r"column\d+", asked.text_key) and not asked.header else asked.header
    if asked.header is not False and (named := named_header(head, asked)) is not None:
        return Start(named, True)
    filled = [index for index, cells in enumerate(head) if any(cells)]
    width = Counter(count(head[index]) for index in reversed(filled)).most_common(1)[0][0]
    first = next(index for index in filled if count(head[index]) >= max(width - 1, min(width, 2)))
    cells, below = head[first], [row for row in head[first + 1 :] if row != head[first]]
    if has_header is None and (_is_data(cells, below) or _heads_numbers(cells, below)):
        has_header = not _is_data(cells, below)
    shown = f"{name}: '{', '.join(filter(None, cells)):.60}'"
    if has_header is None:
        raise HeaderInDoubt(f"{shown} may be the header or the first row of data. {HEADER_FLAGS}")
    if not has_header:  # a row with a blank label is as narrow as a title, but has no gap below it
        is_title = first > filled[0] and (len(head[filled[0]]) == 1 or not any(head[first - 1]))
        return Start(first if is_title else filled[0], False)
    if first + 1 not in filled and {first + 2, first + 3} <= {*filled} and not _is_data(below[1], below[2:]):
        raise InputError(f"{shown} may be the header or a title. Delete the title, or the blank row below.")
    return Start(first, True)


def named_header(head: Sequence[Cells], asked: Asked) -> int | None:
    """The row that holds a column's usual name, or one that was asked for, and has only a title above it."""
    sure = {*KNOWN_NAMES, asked.text_key, *asked.others, *map(column_key, asked.features)} - {""}
    for index, cells in enumerate(head[: TITLE_ROWS + 1]):
        names = [at for at, cell in enumerate(cells) if column_key(cell) in sure or _is_usual_name(cell)]
        if not names:
            continue
        is_sure = any(column_key(cells[at]) in sure for at in names)
        above, below = [0, 0, *map(count, head[:index])], head[index + 1 :]
        own = _column(below, names[0])
        if above[-1] >= count(cells) and (above[-2] >= count(cells) or not is_sure):
            continue  # rows like its own stand above it
        if count(cells) == 1:  # it may be a title, or one of a list of words
            is_lone = sum(count(row) > 1 for row in below) <= len(own) / 2
            if (is_sure and not any(above)) or (is_lone and (is_prose(own) or (is_sure and not above[-1]))):
                return index
            continue
        # In `send a message,text`, the word is a label.
        is_label = not is_prose(own) and any(
            is_prose(_column(below, at)) and (word_count(cell) > 1 or cells[names[0]] in own)
            for at, cell in enumerate(cells)
        )
        if len(names) > 1 or column_key(cells[names[0]]) == asked.text_key:
            return index
        if not is_label and (is_sure or not _is_data(cells, below)):
            return index
    return None


def name_columns(name: str, line: str, head: Sequence[Cells], start: Start) -> list[str]:
    """A key for each cell of a row, "" where the header is blank. `line` is the place of the start."""
    if any(map(any, head[: start.row])):
        logger.warning("%s: the table starts on %s, so the title above it is skipped.", name, line)
    if start.has_header:
        return header_keys(f"{name}, {line}", head[start.row])
    body = head[start.row :]
    columns = [_column(body, index) for index in range(usual_width(body)[0])]
    while len(columns) > 1 and not columns[-1]:
        columns.pop()
    names = [f"column{index + 1}" for index in range(len(columns))]
    if len(columns) == 1:
        names = ["text"]
    elif len(columns) == 3 and is_prose(columns[0]) and is_prose(columns[1]) and _is_numeric(columns[2]):
        names = ["sentence1", "sentence2", "score"]
    logger.warning("%s has no header, so its columns are called: %s.", name, ", ".join(names[:9]))
    return header_keys(f"{name}, {line}", names)


def usual_width(head: Sequence[Cells]) -> tuple[int, float]:
    """The commonest number of cells in a row that is not blank, and the share of such rows that have it."""
    widths = Counter(len(cells) for cells in reversed(head) if any(cells))
    return next(((width, rows / widths.total()) for width, rows in widths.most_common(1)), (0, 0.0))


def count(cells: Cells) -> int:
    return sum(map(bool, cells))


def _is_usual_name(cell: str) -> bool:
    key = column_key(cell)
    return key in _LABEL_NAMES or (is_text_name(key) and (" " not in cell or cell.istitle()))


def _is_data(cells: Cells, below: Sequence[Cells]) -> bool:
    """Whether the row has a file's name, a label that recurs below it, or a sentence and a number."""
    has_sentence = any(word_count(cell) > 2 for cell in cells)
    return any(
        has_sentence if is_number(cell) else medium_of(cell) or cell in _column(below, at)
        for at, cell in enumerate(cells)
    )


def _heads_numbers(cells: Cells, below: Sequence[Cells]) -> bool:
    headed = sum(bool(cell) and _is_numeric(_column(below, at)) for at, cell in enumerate(cells))
    are_short = all(word_count(cell) <= 2 for cell in cells)
    return not any(map(is_number, cells)) and headed >= (1 if are_short else 2)


def _column(rows: Sequence[Cells], index: int) -> list[str]:
    return [cells[index] for cells in rows if index < len(cells) and cells[index]]


def _is_numeric(cells: Sequence[str]) -> bool:
    return sum(map(is_number, cells)) > 0.75 * len(cells)
