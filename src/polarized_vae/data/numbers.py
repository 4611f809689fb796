"""Numbers as people write them."""

import math
import re

from polarized_vae.support.errors import InputError

_POINT = re.compile(r"[+-]?(?:\d+(?:\.\d*)?|\.\d+|[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?)(?:[eE][+-]?\d+)?")
_COMMA = re.compile(r"[+-]?(?:\d+(?:,\d*)?|,\d+|[1-9]\d{0,2}(?:\.\d{3})+(?:,\d*)?)(?:[eE][+-]?\d+)?")
_SIGNS = str.maketrans("−－．，", "--.,")
_GROUPING = re.compile(r"(?<=\d)[ '’\u00a0\u202f](?=\d{3}(?!\d))")


def number(cell: str) -> float:
    """The value of `4.5`, `4,5`, `1,234.5` or `1 234,5`. Refuses anything else, and `1,234` as ambiguous."""
    bare = _bare(cell)
    point, comma = _POINT.fullmatch(bare), _COMMA.fullmatch(bare)
    if point and comma and "," in bare:
        raise InputError(f"'{cell}' is ambiguous. Write {bare.replace(',', '')} or {_swapped(bare)}.")
    value = float(bare.replace(",", "") if point else _swapped(bare)) if point or comma else math.nan
    if not math.isfinite(value):
        raise InputError(f"'{cell[:40]}' is not a number. Write one such as 4.5, or leave the cell blank.")
    return value


def is_number(cell: str) -> bool:
    bare = _bare(cell)
    return bool(_POINT.fullmatch(bare) or _COMMA.fullmatch(bare))


def with_decimal_points(column: list[str | None]) -> list[str | None]:
    """A column of numbers without its commas, if some cell shows what they mean. Any other is unchanged."""
    cells = set(filter(None, column))
    if not any("," in cell for cell in cells):
        return column
    point, comma = (all(form.fullmatch(_bare(cell)) for cell in cells) for form in (_POINT, _COMMA))
    if point == comma:
        return column
    plain = {cell: _bare(cell).replace(",", "") if point else _swapped(_bare(cell)) for cell in cells}
    return [cell and plain[cell] for cell in column]


def _bare(cell: str) -> str:
    return _GROUPING.sub("", cell.strip()).translate(_SIGNS)


def _swapped(with_comma: str) -> str:
    return with_comma.replace(".", "").replace(",", ".")
