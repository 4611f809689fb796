"""Numbers as people write them."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from polarized_vae.data.table import Row
from polarized_vae.support.errors import InputError

_POINT = re.compile(r"[+-]?(?:\d+(?:\.\d*)?|\.\d+|[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?)(?:[eE][+-]?\d+)?")
_COMMA = re.compile(r"[+-]?(?:\d+(?:,\d*)?|,\d+|[1-9]\d{0,2}(?:\.\d{3})+(?:,\d*)?)(?:[eE][+-]?\d+)?")
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_SIGNS = str.maketrans("−－．，", "--.,")
_GROUPING = re.compile(r"(?<=\d)[ '’\u00a0\u202f](?=\d{3}(?!\d))")
_LONGEST = 40  # characters


@dataclass
class Notation:
    """What one column of one file shows about its numbers."""

    decimal_marks: set[str] = field(default_factory=set)
    has_integers: bool = False


class Numeral(str):
    """A cell as it was typed, with what is needed to tell whether its `1.200` is 1200 or 1.2."""

    __slots__ = ("comma_separated", "notation")
    notation: Notation
    comma_separated: bool

    @classmethod
    def of(cls, text: str, notation: Notation | None = None, comma_separated: bool = False) -> "Numeral":
        """Without a `notation`, it is a number that its file stores as a number."""
        cell = cls(text)
        cell.notation, cell.comma_separated = notation or _STORED, comma_separated
        return cell


_STORED = Notation({"."})


def number(cell: str) -> float:
    """The value of `4.5`, `4,5`, `1,234.5` or `1 234,5`. Refuses anything else, and what is ambiguous."""
    bare = _bare(cell)
    mark = _decimal_mark(cell, bare) if _EITHER.fullmatch(bare) else "." if _POINT.fullmatch(bare) else ","
    value = float(bare.replace(",", "") if mark == "." else _swapped(bare)) if is_number(bare) else math.nan
    if not math.isfinite(value):
        raise InputError(f"'{cell[:40]}' is not a number. Write one such as 4.5, or leave the cell blank.")
    return value


def is_number(cell: str) -> bool:
    bare = _bare(cell)
    return bool(_POINT.fullmatch(bare) or _COMMA.fullmatch(bare))


def with_notations(rows: Iterator[Row], comma_separated: bool = False) -> Iterator[Row]:
    """The same rows, in which each cell that has two readings knows its column's notation."""
    notations: dict[str, Notation] = defaultdict(Notation)
    for row in rows:
        for name, cell in row.values.items():
            if type(cell) is str and len(cell) < _LONGEST and cell[-1:].isdigit():
                bare, notation = _bare(cell), notations[name]
                point, comma = _POINT.fullmatch(bare), _COMMA.fullmatch(bare)
                if _EITHER.fullmatch(bare):
                    row.values[name] = Numeral.of(cell, notation, comma_separated)
                elif point and comma:
                    notation.has_integers = True
                elif point or comma:
                    notation.decimal_marks.add("." if point else ",")
        yield row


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


def _decimal_mark(cell: str, bare: str) -> str:
    if not isinstance(cell, Numeral):  # an argument, which is written as in Python
        if "." in bare:
            return "."
    elif len(marks := cell.notation.decimal_marks) == 1:
        return min(marks)
    elif cell.comma_separated and not marks:
        # Such a file has decimal points. But no program writes 1.2 as 1.200 beside 950.
        may_group = cell.notation.has_integers and bare.endswith("0")
        if "." in bare and not may_group:
            return "."
    whole, decimal = re.sub("[.,]", "", bare), bare.replace(",", ".")
    raise InputError(f"'{cell}' is ambiguous. Write {whole}, or {decimal}0 if it has decimals.")


def _bare(cell: str) -> str:
    return _GROUPING.sub("", cell.strip()).translate(_SIGNS)


def _swapped(with_comma: str) -> str:
    return with_comma.replace(".", "").replace(",", ".")
