"""A table as text, in the formats that people paste."""

import csv
import io
import re

from tabulate import tabulate

from polarized_vae.evaluation.report.table import Table
from polarized_vae.support.errors import unknown_choice
from polarized_vae.support.spreadsheets import as_text

_STYLES = {"text": "simple", "markdown": "pipe", "latex": "latex_booktabs"}
FORMATS = (*_STYLES, "csv")
_MARKUP = re.compile(r"[\\|*`<\[]")


def require_format(name: str) -> None:
    if name not in FORMATS:
        raise unknown_choice("format", name, FORMATS)


def formatted(table: Table, name: str) -> str:
    """Its header and rows, without the title and the note."""
    require_format(name)
    header, rows, text_columns = table.header, table.rows, table.text_columns
    if name == "csv":
        lines = [[*map(as_text, row[:text_columns]), *row[text_columns:]] for row in rows]
        csv.writer(out := io.StringIO(), lineterminator="\n").writerows([list(map(as_text, header)), *lines])
        return out.getvalue().rstrip("\n")
    if name == "markdown":
        header, *rows = ([_MARKUP.sub(r"\\\g<0>", cell) for cell in row] for row in (header, *rows))
    align = ["left"] * text_columns + ["right"] * (len(header) - text_columns)
    return tabulate(rows, header, _STYLES[name], disable_numparse=True, colalign=align if rows else None)
