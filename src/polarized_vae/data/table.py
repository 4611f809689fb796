"""What every format is read into."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from polarized_vae.data.labels import LabelList
from polarized_vae.data.limits import MAX_COLUMNS
from polarized_vae.data.lines import DEFAULT_ENCODING
from polarized_vae.support.errors import InputError

logger = logging.getLogger(__name__)

TEXT = "text"
PATH = "path"


class Row(NamedTuple):
    line: int  # where the row starts in its file, from 1
    values: dict[str, str]  # none, if the row is blank or broken
    fault: str = ""  # why the row is broken, and the mend
    stored: Any = None  # its cells in order, or its JSON object, for a job that writes it out again


class Asked(NamedTuple):
    """What the caller knows about a table before it is opened."""

    text_column: str | None = None
    encoding: str = DEFAULT_ENCODING
    others: tuple[str, ...] = ()  # further columns that it may have
    header: bool | None = None  # whether it has one; None if the table has to show that
    features: tuple[str, ...] = ()  # its columns of numbers, if its rows are the examples

    @property
    def text_key(self) -> str:
        return column_key(self.text_column or "")


@dataclass
class Table:
    name: str  # for messages
    columns: list[str]  # as `column_key` gives them
    rows: Iterator[Row]
    unit: str = "line"  # what a row's number counts
    plain: bool = False  # an example a line, with no header
    folder: Path = Path()  # where relative paths start
    array_column: str | None = None  # its cells name the table's own arrays
    arrays: dict[str, np.ndarray] = field(default_factory=dict)  # those that are in no file
    header: Sequence[str] = ()  # the names of a row's `stored` cells, as they were typed

    def broken(self, line: int, fault: str) -> InputError:
        return InputError(f"{self.place(line)}: {fault}")

    def place(self, line: int) -> str:
        return f"{self.name}, {self.unit} {line}"

    def listing(self) -> str:
        shown = [repr(name if len(name) <= 40 else f"{name[:40]}…") for name in self.columns[:30]]
        return ", ".join(shown + ["…"] * (len(self.columns) > 30))

    def missing(self, column: str, mend: str) -> InputError:
        if self.plain:
            return InputError(
                f"{self.name} has no column '{column}': it is read as a sentence a line, so its one column "
                f"is '{TEXT}'. Use a .csv, .tsv or .jsonl file that names its columns."
            )
        return InputError(f"{self.name} has no column '{column}'. Its columns are {self.listing()}. {mend}")


def fault_of(row: Row, required: Sequence[str]) -> str:
    """Why the row cannot be used: it is broken, or is not blank and lacks one of the `required` columns."""
    for column in required if row.values else ():
        if column not in row.values or isinstance(row.values[column], LabelList):
            return f"no text under '{column}'. Add it, or delete the row."
    return row.fault


def column_key(name: str) -> str:
    """Column names match in any letter case, with spaces for underscores, and with spaces round a colon."""
    return ":".join("_".join(part.split()) for part in name.lower().split(":"))


def stem(key: str) -> str:
    """`reference_2` is a `reference`."""
    return key.rstrip("0123456789").rstrip("_")


def header_keys(place: str, names: Sequence[str]) -> list[str]:
    """The key of each name, "" for a column without one. Refuses too many columns, and a name used twice."""
    keys = [column_key(name) for name in names]
    counts = Counter(filter(None, keys))
    if len(counts) > MAX_COLUMNS:
        raise InputError(f"{place}: over the limit of {MAX_COLUMNS:,} columns. Keep those that you need.")
    for key, uses in counts.items():
        if uses > 1:
            raise InputError(f"{place}: the header names '{key}' twice. Rename one of them.")
    return keys


def free_names(wanted: Sequence[str], taken: Sequence[str]) -> list[str]:
    """Names for columns that join those `taken`. One that is in use gets a number, and a warning."""
    used, names = set(map(column_key, taken)), []
    for name in wanted:
        numbered = (f"{name}_{number}" for number in count(2))
        names.append(next(own for own in chain([name], numbered) if column_key(own) not in used))
        used.add(column_key(names[-1]))
    if renamed := [(name, new) for name, new in zip(wanted, names, strict=True) if name != new]:
        shown = ", ".join(f"'{name}' is '{new}'" for name, new in renamed[:6]) + ", …" * (len(renamed) > 6)
        logger.warning("The table's own columns keep their names, so the new %s.", shown)
    return names


def empty_file(name: str) -> InputError:
    return InputError(f"{name} is empty: it holds no examples. Give at least one.")
