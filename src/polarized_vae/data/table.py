"""What every file format is read into."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from polarized_vae.data.lines import broken_line
from polarized_vae.errors import InputError

TEXT = "text"


class Row(NamedTuple):
    line: int  # where the row starts in its file, from 1
    values: dict[str, str]


@dataclass(frozen=True)
class Table:
    name: str  # for messages
    columns: list[str]  # as `column_key` gives them
    rows: Iterator[Row]  # a blank row has no values
    plain: bool = False  # a sentence a line, with no header

    def cell(self, row: Row, column: str) -> str:
        """The row's value in `column`. Refuses a row that is not blank and lacks the column."""
        if row.values and column not in row.values:
            raise broken_line(self.name, row.line, f"no text under '{column}'. Add it, or delete the line.")
        return row.values.get(column, "")

    def missing(self, column: str, mend: str) -> InputError:
        if self.plain:
            return InputError(
                f"{self.name} has no column '{column}': it is read as a sentence a line, so its one column "
                f"is '{TEXT}'. Use a .csv, .tsv or .jsonl file that names its columns."
            )
        found = ", ".join(repr(name if len(name) <= 40 else f"{name[:40]}…") for name in self.columns)
        return InputError(f"{self.name} has no column '{column}'. Its columns are {found}. {mend}")


def column_key(name: str) -> str:
    """Column names match in any letter case, and with spaces for underscores."""
    return "_".join(name.lower().split())


def empty_file(name: str) -> InputError:
    return InputError(f"{name} is empty: it holds no examples. Give at least one.")
