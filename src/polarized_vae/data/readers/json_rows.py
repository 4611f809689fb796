"""JSON Lines, and one JSON array of rows."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, count, islice
from typing import Any

from polarized_vae.data.limits import MAX_COLUMNS, MAX_LINE_LENGTH, TOO_LONG
from polarized_vae.data.lines import BadLine, encoding_fault
from polarized_vae.data.table import TEXT, Row, Table, column_key, empty_file
from polarized_vae.support.errors import InputError

_DECODER = json.JSONDecoder(parse_int=str, parse_float=str)  # numbers stay as typed
_key = lru_cache(maxsize=1024)(column_key)
_MEND = 'Each row must be one whole object, such as {"text": "A dog runs."}.'
_SPACE = re.compile(r"\s*")
_SAMPLE = 200  # rows whose keys are the table's columns

OPENS_ARRAY = re.compile(r'\s*\[\s*(?:\{\s*(?:"|$)|"[^"]*"\s*[],]|\]\s*$|$)')
OPENS_OBJECT = re.compile(r'\s*\{\s*"[^"]*"\s*:')


def read_json_lines(name: str, lines: Iterator[str]) -> Table:
    return _table(name, (_line_row(number, line) for number, line in enumerate(lines, start=1)), "line")


def read_json_array(name: str, pieces: Iterator[str], encoding: str) -> Table:
    """Reads an item at a time, so the array may be on one line of any length."""
    return _table(name, _items(name, pieces, encoding), "item")


def _table(name: str, rows: Iterator[Row], unit: str) -> Table:
    first = next((row for row in rows if row.values or row.fault), None)
    if first is None:
        raise empty_file(name)
    head = [first, *islice(rows, _SAMPLE)]
    columns = list(dict.fromkeys(key for row in head for key in row.values))
    blanks = (Row(number, {}) for number in range(1, first.line))
    table = Table(name, columns, chain(blanks, head, rows), unit)
    if not columns:
        raise table.broken(first.line, first.fault)
    return table


def _line_row(number: int, line: str) -> Row:
    if isinstance(line, BadLine) or not line.strip():
        return Row(number, {}, getattr(line, "fault", ""))
    try:
        return _row(number, _DECODER.decode(line), line)
    except (json.JSONDecodeError, RecursionError) as error:
        return Row(number, {}, _invalid(error, 0))


def _items(name: str, pieces: Iterator[str], encoding: str) -> Iterator[Row]:
    window = _Window(pieces)
    window.take("[")
    for number in () if window.take("]") else count(1):
        start = window.ahead()
        try:
            record, window.at = _DECODER.raw_decode(window.text, start)
        except (json.JSONDecodeError, RecursionError) as error:
            cut = len(window.text) - start > MAX_LINE_LENGTH and "Unterminated" in str(error)
            raise InputError(
                f"{name}, item {number}: {TOO_LONG if cut else _invalid(error, start)}"
            ) from None
        source = window.text[start : window.at]
        fault = TOO_LONG if len(source) > MAX_LINE_LENGTH else encoding_fault(source, encoding)
        yield Row(number, {}, fault) if fault else _row(number, record, source)
        if window.take("]"):
            break
        if not window.take(","):
            raise InputError(f"{name}, item {number}: no comma or closing bracket follows it. Add one.")
    if window.ahead() < len(window.text):
        raise InputError(f"{name} goes on after its array ends. Keep one array, or write an object a line.")


class _Window:
    """The part of a stream that holds the next item."""

    def __init__(self, pieces: Iterator[str]) -> None:
        self._pieces, self.text, self.at = pieces, "", 0

    def ahead(self) -> int:
        """The place of the next mark, with the longest item's worth of text after it."""
        while True:
            self.at = _SPACE.match(self.text, self.at).end()  # type: ignore[union-attr]
            if len(self.text) - self.at > MAX_LINE_LENGTH:
                return self.at
            more, length = [], 0
            while length <= MAX_LINE_LENGTH and (piece := next(self._pieces, "")):
                more.append(piece)
                length += len(piece)
            if not more:
                return self.at
            self.text, self.at = self.text[self.at :] + "".join(more), 0

    def take(self, mark: str) -> bool:
        start = self.ahead()
        found = self.text.startswith(mark, start)
        self.at += found
        return found


def _invalid(error: Exception, start: int) -> str:
    if isinstance(error, json.JSONDecodeError):
        return (
            f"not valid JSON ({error.msg.removesuffix(' at')} at character {error.pos - start + 1}). {_MEND}"
        )
    return f"nested too deeply. {_MEND}"


def _row(number: int, record: Any, source: str) -> Row:
    if source.lstrip().startswith('"'):
        record = {TEXT: record}
    if not isinstance(record, dict):
        return Row(number, {}, f"not a JSON object. {_MEND}")
    # Lists and objects, such as SNLI's annotator_labels, are not cells of a table.
    cells = [(_key(key), _cell(value)) for key, value in record.items() if not isinstance(value, list | dict)]
    values = dict(cells)
    if record and not values:
        return Row(number, {}, f"no key holds text. {_MEND}")
    if len(values) < len(cells):
        return Row(number, {}, "two of its keys differ only in letter case or spacing. Rename one.")
    if len(values) > MAX_COLUMNS:
        return Row(number, {}, f"over the limit of {MAX_COLUMNS:,} keys. Keep those that you need.")
    if "\\u" in source and encoding_fault("".join(chain(*cells)), ""):
        return Row(number, {}, "a \\u escape is NUL, or half of a character. Delete it.")
    return Row(number, values)


def _cell(value: str | bool | float | None) -> str:
    if isinstance(value, str):
        return value.strip()
    return json.dumps(value) if isinstance(value, bool) else ""  # null and NaN are blanks
