"""Values that have a type, as the cells that a person would write."""

from collections.abc import Mapping
from datetime import datetime, time
from typing import Any

import numpy as np

from polarized_vae.data.limits import MAX_LINE_LENGTH, TOO_LONG
from polarized_vae.data.lines import encoding_fault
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
        return str(value).removesuffix(".0")
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, bytes):
        text = value.decode(errors="surrogateescape")  # older Parquet writers store text so
        return "" if encoding_fault(text, "") else text.strip()
    return str(value)


def class_name(index: Any, names: list[str]) -> str:
    """Hugging Face stores a class as its index, and -1 where there is none."""
    return names[index] if isinstance(index, int) and 0 <= index < len(names) else ""


def cells_fault(cells: list[str]) -> str:
    if max(map(len, cells), default=0) > MAX_LINE_LENGTH:
        return f"a cell is {TOO_LONG} Split it into several examples."
    if encoding_fault("".join(cells), ""):
        return "a cell holds NUL, or is not valid Unicode. Delete that character."
    return ""


def typed_row(number: int, values: Mapping[str, Any]) -> Row:
    cells = {name: cell_text(value) for name, value in values.items()}
    fault = cells_fault(list(cells.values()))
    return Row(number, cells if any(cells.values()) and not fault else {}, fault)
