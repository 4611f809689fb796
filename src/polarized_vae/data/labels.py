"""Labels as people type them."""

import ast
import re
import unicodedata

import regex

SPREADSHEET_ERRORS = frozenset(
    {"#N/A", "#VALUE!", "#REF!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!"}
)
MAYBE_MISSING = frozenset({"NA", "NULL", "null"})  # as R and databases write a blank, or else a class
_MISSING = SPREADSHEET_ERRORS | {"NaN", "nan", "NAN", "n/a", "N/A", "N/a", "n.a.", "N.A.", "<NA>", "\\N"}
_UNSEEN = regex.compile(r"[\s\p{Default_Ignorable_Code_Point}]+")
_WHOLE_FLOAT = re.compile(r"^([+-]?\d+)\.00?$")
_ITEM = r"""\s*(?:"[^"\\\n]*"|'[^'\\\n]*'|-?(?:0|[1-9]\d{0,17}))\s*"""
_WRITTEN_LIST = re.compile(rf"\[(?:{_ITEM}(?:,{_ITEM})*)?\]", re.ASCII)


class LabelList(str):
    """A cell that its table stores as a list."""

    labels: tuple[str, ...]

    @classmethod
    def of(cls, labels: list[str]) -> "LabelList":
        cell = cls(labels or "")
        cell.labels = tuple(labels)
        return cell


def is_missing(cell: str) -> bool:
    """Whether a label or a number is what a program or a person writes for none."""
    return cell in _MISSING


def labels_in(cell: str) -> tuple[str, ...]:
    """The labels of a list, or of one that pandas wrote into a CSV file. Any other cell is one label."""
    if isinstance(cell, LabelList):
        return cell.labels
    return tuple(map(str, ast.literal_eval(cell))) if _WRITTEN_LIST.fullmatch(cell) else (cell,)


def label_key(label: str) -> str:
    """Equal for labels that differ only in letter case, spacing, invisible characters, order or a `.0`."""
    keys = (_UNSEEN.sub("", unicodedata.normalize("NFC", own).casefold()) for own in labels_in(label))
    return ",".join(sorted({_WHOLE_FLOAT.sub(r"\1", key) for key in keys} - {""}))
