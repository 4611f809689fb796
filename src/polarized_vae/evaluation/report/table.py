"""A table of text, which the terminal and the HTML report both draw."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]
    note: str
    text_columns: int = 1  # those after them hold numbers
