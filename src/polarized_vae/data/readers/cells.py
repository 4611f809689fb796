"""Values that have a type, as the cells that a person would write."""

from collections.abc import Mapping
from datetime import datetime, time
from decimal import Decimal
from typing import Any

import numpy as np

from polarized_vae.data.labels import LabelList
from polarized_vae.data.limits import MAX_LINE_LENGTH, TOO_LONG
from polarized_vae.data.lines import encoding_fault
from polarized_vae.data.numbers import Numeral
from polarized_vae.data.table import Row


def is_blank(value: Any) -> bool:
    """None, NaN, or pandas' NA and NaT, which are known by name since pandas need not be installed."""
    if isinstance(value, float | np.floating):
        return bool(np.isnan(value))
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def cell_text(value: Any) -> str:
    """Bytes that are no text are blank. 5.0 is "5": one blank turns integers into floats."""
    if isinstance(value, str):
        return value.strip()
    if is_blank(value):
        return ""
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, float | np.floating):
        return Numeral.of(str(value).removesuffix(".0"))
    if isinstance(value, Decimal):
        return Numeral.of(str(value))
    if isinstance(value, list | tuple | set | np.ndarray) and is_label_list(value):
        labels = list(filter(None, map(cell_text, value)))
        return LabelList.of(sorted(labels) if isinstance(value, set) else labels)
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, bytes):
        text = value.decode(errors="surrogateescape")  # older Parquet writers store text so
        return "" if encoding_fault(text, "") else text.strip()
    return str(value)


def is_label_list(value: Any) -> bool:
    is_list = isinstance(value, list | tuple | set) or (isinstance(value, np.ndarray) and value.ndim == 1)
    return is_list and all(item is None or isinstance(item, str | int | np.integer) for item in value)


def class_name(index: Any, names: list[str]) -> str | list[Any]:
    """Hugging Face stores a class as its index, and -1 where there is none."""
    if isinstance(index, list):
        return [class_name(own, names) for own in index]
    return names[index] if isinstance(index, int) and 0 <= index < len(names) else ""


def cells_fault(cells: list[str]) -> str:
    if any(len(cell) > MAX_LINE_LENGTH and not isinstance(cell, LabelList) for cell in cells):
        return f"a cell is {TOO_LONG} Split it into several examples."
    if encoding_fault("".join(cells), ""):
        return "a cell holds NUL, or is not valid Unicode. Delete that character."
    return ""


def typed_row(number: int, values: Mapping[str, Any]) -> Row:
    cells = {name: cell_text(value) for name, value in values.items()}
    fault = cells_fault(list(cells.values()))
    return Row(number, cells if any(cells.values()) and not fault else {}, fault)
