"""CSV and TSV."""

import csv
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from polarized_vae.data.columns import KNOWN_NAMES, word_count
from polarized_vae.data.lines import BadLine, broken_line
from polarized_vae.data.readers.header import HEAD_ROWS, Cells, Start, find_start, name_columns, usual_width
from polarized_vae.data.readers.records import Record, split_at_tabs, split_csv
from polarized_vae.data.table import Asked, Row, Table, column_key

DELIMITERS = "\t;,|"  # a comma comes after the semicolon, since it may be a decimal one


class Layout(NamedTuple):
    delimiter: str
    head: list[Cells]  # one for each line
    start: Start

    @property
    def body(self) -> list[Cells]:
        return [cells for cells in self.head[self.start.row :] if any(cells)]


def find_layout(head: list[str], usual: str, asked: Asked) -> Layout:
    """Splits at the delimiter that gives a known header, or rows of one width, or else at the `usual`."""

    def merit(layout: Layout) -> tuple[bool, bool, float, bool]:
        width, share = usual_width(layout.body)
        first = len(layout.body[0])
        splits = first > 1 and (layout.start.named or (width > 1 and share > 0.5))
        is_sure = splits or column_key(layout.body[0][0]) in {*KNOWN_NAMES, asked.text_key}  # else a title
        return (
            layout.start.named and is_sure,
            splits,
            share * splits,
            not splits and layout.delimiter == usual,
        )

    splits = {delimiter: _cells(head, delimiter) for delimiter in DELIMITERS}
    layouts = [
        Layout(d, cells, find_start(cells, asked)) for d, cells in splits.items() if any(map(any, cells))
    ]
    return max(layouts, key=merit, default=Layout(usual, [[line] for line in head], Start(0, False)))


def is_table(head: list[str], layout: Layout) -> bool:
    """Whether lines that may as well be sentences are a table."""
    width, share = usual_width(layout.body)
    if width < 2 or len(layout.body[0]) < 2:
        return layout.delimiter == "\t" and layout.start.named and len(layout.body[0]) > 1
    if layout.start.named or layout.delimiter == "\t":
        return share > 0.5
    spaced = all(f"{layout.delimiter} " in line for line in head if layout.delimiter in line)
    columns = zip(*(cells for cells in layout.body if len(cells) == width), strict=True)
    has_labels = any(all(word_count(cell) <= 1 for cell in column) for column in columns)
    return share > 0.9 and len(layout.body) > 2 and not spaced and has_labels


def read_delimited(name: str, head: list[str], rest: Iterator[str], first: int, layout: Layout) -> Table:
    """The table in the lines `head` and `rest`, of which the first has the number `first`."""
    delimiter, start = layout.delimiter, layout.start
    for number, line in enumerate(head[: start.row + start.has_header], first):
        if isinstance(line, BadLine):
            raise broken_line(name, number, line.fault)
    header = name_columns(name, f"line {first + start.row}", layout.head, start)
    skipped = start.row + start.has_header
    body = chain(head[skipped:], rest)
    if delimiter == "\t" and not (start.has_header and head[start.row].startswith('"')):
        records = split_at_tabs(name, body, first + skipped, len(header))
    else:
        records = split_csv(name, body, first + skipped, delimiter, len(header))
    excess = f"Put a text that holds '{delimiter}' in quotation marks."
    rows = rows_under(header, records, "Remove tabs from inside the texts." if delimiter == "\t" else excess)
    return Table(name, list(filter(None, header)), rows)


def read_head(lines: Iterator[str], skipping: bool) -> tuple[int, list[str]]:
    """The number of the first line that is not blank, and the lines from there that show the layout.

    With `skipping`, a line of nothing but delimiters is blank too.
    """
    for number, line in enumerate(lines, start=1):
        if line.strip().strip(f"{DELIMITERS} " if skipping else ""):
            return number, [line, *islice(lines, HEAD_ROWS)]
    return 0, []


def rows_under(header: list[str], records: Iterable[Record], excess: str) -> Iterator[Row]:
    """A row is broken if it has too few cells, or one past the header, for which `excess` is the mend."""
    width = max((index + 1 for index, column in enumerate(header) if column), default=0)
    for number, cells, fault in records:
        if fault or not any(cells):
            yield Row(number, {}, fault)
        elif len(cells) < width or any(cells[width:]):
            mend = excess if len(cells) > width else "Add the missing ones, even if empty."
            yield Row(number, {}, f"the table has {width} fields and this row {len(cells)}. {mend}")
        elif cells[:width] != header[:width] or width == 1:
            yield Row(number, {column: cell for column, cell in zip(header, cells, strict=False) if column})
        else:
            yield Row(number, {}, "it repeats the header. Delete it, or give the files one by one.")


def _cells(head: list[str], delimiter: str) -> list[Cells]:
    """Each line's cells. A quoted field that goes on over the next lines leaves them none."""
    split: list[Cells] = []
    while len(split) < len(head):
        reader = csv.reader(head[len(split) :], delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            cells, spanned = next(reader), reader.line_num
        except csv.Error:
            cells, spanned = head[len(split)].split(delimiter), 1
        split += [[cell.strip() for cell in cells], *([] for _ in range(spanned - 1))]
    return split
