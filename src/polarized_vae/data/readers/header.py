"""Where a table starts: below any title, with a header or without."""

import logging
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from polarized_vae.data.columns import KNOWN_NAMES, is_prose, is_text_name, word_count
from polarized_vae.data.numbers import is_number
from polarized_vae.data.table import Asked, column_key, header_keys

logger = logging.getLogger(__name__)

TITLE_ROWS = 20
HEAD_ROWS = 2 * TITLE_ROWS  # enough to see data below the longest title

Cells = list[str]


class Start(NamedTuple):
    row: int  # the header, or else the first row of data
    has_header: bool
    named: bool = False  # the header was known by a name in it, not by its looks


def find_start(head: Sequence[Cells], asked: Asked) -> Start:
    named = _named_header(head, asked)
    if named is not None:
        return Start(named, True, True)
    width, _ = usual_width(head)
    filled = [index for index, cells in enumerate(head) if any(cells)]
    wide = [index for index in filled if len(head[index]) >= width] or filled
    # A spreadsheet pads its title with empty cells, and a title may hold the delimiter.
    full = [index for index in wide if _count(head[index]) >= min(width, 2)]
    first = full[0] if full else wide[0]
    for index, following in zip(full[:3], [*full[1:], None], strict=False):
        if not _is_header(head[index], head[index + 1 :]):
            if following is None or _follows_closely(head, index, following):
                break
        elif (
            following is None
            or _follows_closely(head, index, following)
            or not _is_header(head[following], head[following + 1 :])
        ):
            return Start(index, True)
    stands_apart = first > wide[0] and (width > 2 or not any(head[first - 1]))
    return Start(first if stands_apart else wide[0], False)


def _follows_closely(head: Sequence[Cells], row: int, following: int) -> bool:
    """A title, unlike a header or a row of data, has a gap or a fuller row below it."""
    return following == row + 1 and _count(head[row]) >= min(_count(head[following]), 3)


def name_columns(name: str, line: str, head: Sequence[Cells], start: Start) -> list[str]:
    """A key for each cell of a row, "" where the header is blank. `line` is the place of the start."""
    if any(map(any, head[: start.row])):
        logger.warning("%s: the table starts on %s, so the title above it is skipped.", name, line)
    if start.has_header:
        return header_keys(f"{name}, {line}", head[start.row])
    body = [cells for cells in head[start.row :] if any(cells)]
    columns = [_column(body, index) for index in range(usual_width(body)[0])]
    while len(columns) > 1 and not columns[-1]:
        columns.pop()
    names = [f"column{index + 1}" for index in range(len(columns))]
    if len(columns) == 1:
        names = ["text"]
    elif len(columns) == 3 and is_prose(columns[0]) and is_prose(columns[1]) and _is_numeric(columns[2]):
        names = ["sentence1", "sentence2", "score"]
    logger.warning("%s seems to have no header, so its columns are called: %s.", name, ", ".join(names[:9]))
    return header_keys(f"{name}, {line}", names)


def usual_width(head: Sequence[Cells]) -> tuple[int, float]:
    """The commonest number of cells in a row that is not blank, and the share of such rows that have it."""
    widths = Counter(len(cells) for cells in reversed(head) if any(cells))
    return next(((width, count / widths.total()) for width, count in widths.most_common(1)), (0, 0.0))


def _named_header(head: Sequence[Cells], asked: Asked) -> int | None:
    sure = {asked.text_key, *asked.others} - {""}
    for index, cells in enumerate(head[: TITLE_ROWS + 1]):
        keys = [column_key(cell) for cell in cells if cell]
        if not any(key in sure or is_text_name(key) for key in keys):
            continue
        if len(keys) == 1 and _is_title(head[index + 1 :]):
            continue
        above = [_count(row) for row in head[:index]]
        if asked.text_key in keys or (not any(above) and KNOWN_NAMES & set(keys)):
            return index
        # A cell of the data may say "text" too, but it has rows like its own above it.
        among_data = above[-2:] == [len(keys)] * 2 and not (len(keys) == 1 and keys[0] in KNOWN_NAMES)
        if not among_data and _is_header(cells, head[index + 1 :], named=True):
            return index
    return None


def _is_title(below: Sequence[Cells]) -> bool:
    """Whether a line of one cell has a wider table, with its own header, below it."""
    rows = [cells for cells in below if any(cells)]
    if len(rows) < 2 or usual_width(rows)[1] <= 0.5:
        return False
    full = next((index for index, cells in enumerate(rows[:5]) if _count(cells) > 1), len(rows))
    wider = all(_count(cells) > 1 for cells in rows[full : full + 3])
    return full + 1 < len(rows) and wider and _is_header(rows[full], rows[full + 1 :])


def _is_header(cells: Cells, below: Sequence[Cells], named: bool = False) -> bool:
    filled = {index: cell for index, cell in enumerate(cells) if cell}
    columns = {index: _column(below, index) for index in filled}
    if any(is_number(cell) or cell in columns[index] for index, cell in filled.items()):
        return False
    if any(cell.endswith((".", "!", "。")) and word_count(cell) > 2 for cell in filled.values()):
        return False
    if any(map(_is_numeric, columns.values())):
        return True
    if len(filled) == 1 and not named:
        [(index, cell)] = filled.items()
        return cell.isidentifier() and word_count(cell) <= 2 and is_prose(columns[index])
    return all(word_count(cell) <= 3 or (named and cell.endswith("?")) for cell in filled.values())


def _column(rows: Sequence[Cells], index: int) -> list[str]:
    return [cells[index] for cells in rows if index < len(cells) and cells[index]]


def _is_numeric(cells: Sequence[str]) -> bool:
    return sum(map(is_number, cells)) > 0.75 * len(cells)


def _count(cells: Cells) -> int:
    return sum(map(bool, cells))
