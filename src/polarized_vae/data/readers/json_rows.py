"""JSON Lines and JSON documents, as rows."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from itertools import chain, islice, tee
from pathlib import Path
from typing import Any

from polarized_vae.data.labels import LabelList
from polarized_vae.data.limits import MAX_COLUMNS, MAX_LINE_LENGTH, TOO_LONG
from polarized_vae.data.lines import (
    STANDARD_INPUT,
    BadLine,
    encoding_fault,
    read_pieces,
    source_name,
    whole_lines,
)
from polarized_vae.data.numbers import Numeral, with_notations
from polarized_vae.data.readers.json_documents import (
    DECODER,
    ROW_FORM,
    array_records,
    document_records,
    syntax_fault,
)
from polarized_vae.data.table import TEXT, Row, Table, column_key, empty_file

_key = lru_cache(maxsize=1024)(column_key)
_SAMPLE = 200  # rows whose keys are the table's columns

OPENS_JSON = re.compile(r'\s*(?:\[\s*(?:\{\s*(?:"|$)|"[^"]*"\s*[],]|\]\s*$|$)|\{\s*(?:"[^"]*"\s*:|$))')


def read_json(path: Path, pieces: Iterator[str], encoding: str, by_lines: bool) -> Table:
    """An object a line if the suffix says so or the first line is one of several, and else one document."""
    name, head, filled = source_name(path), [], list[str]()
    while len(filled) < 2 and (piece := next(pieces, "")):
        head.append(piece)
        filled += [piece.strip()] * bool(piece.strip())
    if not filled:
        raise empty_file(name)
    pieces = chain(head, pieces)
    several = len(filled) == 2 and not _line_row(1, filled[0]).fault
    if several or (by_lines and not filled[0].startswith("[")):
        lines = enumerate(whole_lines(pieces, encoding), start=1)
        return _table(name, (_line_row(number, line) for number, line in lines), "line")
    if filled[0].startswith("["):
        can_reopen = path != STANDARD_INPUT and path.is_file()
        pieces, again = (pieces, read_pieces(path, encoding)) if can_reopen else tee(pieces)
        records = array_records(name, pieces, again, encoding)
    else:
        records = iter(document_records(name, pieces, encoding))
    return _table(name, (_row(number, record) for number, record in enumerate(records, start=1)), "item")


def _table(name: str, rows: Iterator[Row], unit: str) -> Table:
    first = next((row for row in rows if row.values or row.fault), None)
    if first is None:
        raise empty_file(name)
    head = [first, *islice(rows, _SAMPLE)]
    columns = list(dict.fromkeys(key for row in head for key in row.values))
    blanks = (Row(number, {}) for number in range(1, first.line))
    table = Table(name, columns, with_notations(chain(blanks, head, rows)), unit)
    if not columns:
        raise table.broken(first.line, first.fault)
    return table


def _line_row(number: int, line: str) -> Row:
    if isinstance(line, BadLine) or not line.strip():
        return Row(number, {}, getattr(line, "fault", ""))
    try:
        return _row(number, DECODER.decode(line.rstrip()))
    except (json.JSONDecodeError, RecursionError) as error:
        return Row(number, {}, syntax_fault(error))


def _row(number: int, record: Any) -> Row:
    if type(record) is str:
        record = {TEXT: record}
    if not isinstance(record, dict):
        return Row(number, {}, f"not a JSON object. {ROW_FORM}")
    cells = [(_key(key), cell) for key, value in record.items() if (cell := _cell(value)) is not None]
    values = dict(cells)
    if record and all(isinstance(cell, LabelList) for cell in values.values()):
        return Row(number, {}, f"no key holds text. {ROW_FORM}")
    if len(values) < len(cells):
        return Row(number, {}, "two of its keys differ only in letter case or spacing. Rename one.")
    if len(values) > MAX_COLUMNS:
        return Row(number, {}, f"over the limit of {MAX_COLUMNS:,} keys. Keep those that you need.")
    if max(map(len, values.values()), default=0) > MAX_LINE_LENGTH:
        return Row(number, {}, f"a value is {TOO_LONG} Split it into several examples.")
    if encoding_fault("".join(chain(*cells)), ""):
        return Row(number, {}, "a \\u escape is NUL, or half of a character. Delete it.")
    return Row(number, values, stored=record)


def _cell(value: Any) -> str | None:
    """None for an object, and for a list of anything but strings and integers."""
    if isinstance(value, str):
        return value if isinstance(value, Numeral) else value.strip()
    if type(value) in (int, Decimal):  # as ijson gives them
        return Numeral.of(str(value))
    if isinstance(value, list):
        are_labels = all(
            type(own) in (str, int) or (isinstance(own, Numeral) and own.lstrip("-").isdigit())
            for own in value
        )
        return LabelList.of([str(own).strip() for own in value]) if are_labels else None
    if isinstance(value, dict):
        return None
    return json.dumps(value) if isinstance(value, bool) else ""
