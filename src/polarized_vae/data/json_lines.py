"""JSON Lines: an object a line."""

import json
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from polarized_vae.data.lines import broken_line
from polarized_vae.data.table import Row, Table, column_key, empty_file

_decode = json.JSONDecoder(parse_int=str, parse_float=str).decode  # numbers stay as typed
_key = lru_cache(maxsize=1024)(column_key)
_MEND = 'Each line must be one whole object, such as {"text": "A dog runs."}.'


def read_json_lines(name: str, lines: Iterator[str]) -> Table:
    """A table whose columns are the keys of the first object. Later rows may have others."""
    rows = (Row(number, _values(name, number, line)) for number, line in enumerate(lines, start=1))
    for first in rows:
        if first.values:
            blanks = (Row(number, {}) for number in range(1, first.line))
            return Table(name, list(first.values), chain(blanks, [first], rows))
    raise empty_file(name)


def _values(name: str, number: int, line: str) -> dict[str, str]:
    if not line.strip():
        return {}
    try:
        record = _decode(line)
        if "\\ud" in line or "\\uD" in line:
            json.dumps(record, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        problem = f"not valid JSON ({error.msg.removesuffix(' at')} at character {error.pos + 1})."
        raise broken_line(name, number, f"{problem} {_MEND}") from None
    except UnicodeEncodeError:
        raise broken_line(name, number, "a \\u escape is half of a character. Delete it.") from None
    except RecursionError:
        raise broken_line(name, number, f"nested too deeply. {_MEND}") from None
    if not isinstance(record, dict):
        raise broken_line(name, number, f"not a JSON object. {_MEND}")
    # Lists and objects, such as SNLI's annotator_labels, are not cells of a table.
    values = {_key(key): _cell(value) for key, value in record.items() if not isinstance(value, list | dict)}
    if record and not values:
        raise broken_line(name, number, f"no key holds text. {_MEND}")
    return values


def _cell(value: str | bool | float | None) -> str:
    if isinstance(value, str):
        return value.strip()
    return json.dumps(value) if isinstance(value, bool) else ""  # null and NaN are blanks
