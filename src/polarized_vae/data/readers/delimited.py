"""CSV and TSV."""

import csv
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from polarized_vae.data.lines import BadLine, broken_line
from polarized_vae.data.numbers import with_notations
from polarized_vae.data.readers.header import (
    HEAD_ROWS,
    Cells,
    count,
    find_start,
    name_columns,
    named_header,
    usual_width,
)
from polarized_vae.data.readers.records import Record, split_at_tabs, split_csv
from polarized_vae.data.table import Asked, Row, Table, empty_file

DELIMITERS = "\t;,|"  # a comma comes after the semicolon, since it may be a decimal one


def find_delimiter(head: list[str], usual: str, asked: Asked) -> str:
    """The one that gives a named header, or else, in CSV, most rows of one width, or else the `usual`."""

    def merit(delimiter: str) -> tuple[bool, float, bool]:
        cells = split_head(head, delimiter)
        named, (width, share) = named_header(cells, asked), usual_width(cells)
        splits = width > 1 and share > 0.5 and usual in (",", delimiter)
        return (
            named is not None and count(cells[named]) > 1,
            share * splits,
            not splits and delimiter == usual,
        )

    return max(DELIMITERS, key=merit)


def read_delimited(
    name: str, head: list[str], rest: Iterator[str], first: int, delimiter: str, asked: Asked
) -> Table:
    """The table in the lines `head` and `rest`, of which the first has the number `first`."""
    cells = split_head(head, delimiter)
    if not any(map(any, cells)):
        raise empty_file(name)
    start = find_start(name, cells, asked)
    for number, line in enumerate(head[: start.row + start.has_header], first):
        if isinstance(line, BadLine):
            raise broken_line(name, number, line.fault)
    header = name_columns(name, f"line {first + start.row}", cells, start)
    skipped = start.row + start.has_header
    body = chain(head[skipped:], rest)
    if delimiter == "\t" and not (start.has_header and head[start.row].startswith('"')):
        records = split_at_tabs(name, body, first + skipped, len(header))
    else:
        records = split_csv(name, body, first + skipped, delimiter, len(header))
    excess = f"Put a text that holds '{delimiter}' in quotation marks."
    rows = rows_under(header, records, "Remove tabs from inside the texts." if delimiter == "\t" else excess)
    typed = cells[start.row] if start.has_header else header
    return Table(name, list(filter(None, header)), with_notations(rows, delimiter == ","), header=typed)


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
            values = {column: cell for column, cell in zip(header, cells, strict=False) if column}
            yield Row(number, values, stored=cells)
        else:
            yield Row(number, {}, "it repeats the header. Delete it, or give the files one by one.")


def split_head(head: list[str], delimiter: str) -> list[Cells]:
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
