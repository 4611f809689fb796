"""Which of a table's columns hold its examples."""

import logging
from collections.abc import Collection, Sequence
from itertools import chain, islice

import regex

from polarized_vae.data.labels import LabelList
from polarized_vae.data.media import medium_of
from polarized_vae.data.number_rows import ROW, as_rows, is_numeric
from polarized_vae.data.numbers import is_number
from polarized_vae.data.table import PATH, TEXT, Asked, Table, column_key, empty_file
from polarized_vae.support.errors import InputError

logger = logging.getLogger(__name__)

PAIR_COLUMNS = (
    ("sentence1", "sentence2"),
    ("sentence_1", "sentence_2"),
    ("premise", "hypothesis"),
    ("sentence_a", "sentence_b"),
    ("text1", "text2"),
    ("text_a", "text_b"),
    ("question1", "question2"),
    ("path1", "path2"),
)
PATH_COLUMNS = (PATH, "path1", "path2")
_SINGLE_COLUMNS = (TEXT, "sentence", PATH)
KNOWN_NAMES = frozenset(chain(_SINGLE_COLUMNS, *PAIR_COLUMNS))
_LIKELY = regex.compile(
    r"(?:^|_)(?:text|sentence|review|comment|tweet|message|body|content|caption|utterance|feedback)s?$"
)
_SAMPLE = 200  # rows
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*\S*")
UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]")


def is_text_name(key: str) -> bool:
    return key in KNOWN_NAMES or (key.count("_") < 3 and bool(_LIKELY.search(key)))


def word_count(cell: str) -> float:
    """Where a script has no spaces, two letters count as a word."""
    return max(len(_WORD.findall(cell[:200])), len(UNSPACED.findall(cell[:200])) / 2)


def is_prose(cells: Sequence[str], words: float = 2.5) -> bool:
    """Whether a column reads as sentences, unlike labels, names, dates and numbers."""
    filled = list(filter(None, cells))
    if not filled or len(set(filled)) < len(filled) / 10:
        return False
    return sum(map(word_count, filled)) / len(filled) > words


def example_columns(table: Table, asked: Asked) -> tuple[str, ...]:
    """The column of examples, or the two of a table of pairs. Refuses a table that leaves it in doubt."""
    if asked.features:
        if asked.text_column:
            raise InputError("--features reads numbers, and --text-column text or files. Give one of them.")
        for name in asked.features:
            if column_key(name) not in table.columns:
                raise table.missing(name, "Add it, or name others with --features.")
        return (as_rows(table),)
    if table.array_column:
        return (table.array_column,)
    if asked.text_column and not table.plain:
        if asked.text_key not in table.columns:
            raise table.missing(asked.text_column, "Give one of them to --text-column.")
        return (asked.text_key,)
    for names in (*PAIR_COLUMNS, *zip(_SINGLE_COLUMNS)):
        if all(name in table.columns for name in names):
            return names
    return (_only_plausible(table, asked.others),)


def holds_paths(table: Table, column: str) -> bool:
    """Whether the column lists files: by its name, or because its first cells all end as files do."""
    if column in (*PATH_COLUMNS, ROW, table.array_column):
        return True
    cells = list(filter(None, sample_of(table)[column]))
    return bool(cells) and all(map(medium_of, cells)) and not is_prose(cells)


def holds_numbers(table: Table) -> bool:
    """Whether it has a column of numbers, and none of files or arrays."""
    if table.plain or table.array_column or any(name in table.columns for name in PATH_COLUMNS):
        return False
    sample = sample_of(table).values()
    lists_files = any(any(cells) and all(map(medium_of, filter(None, cells))) for cells in sample)
    return not lists_files and any(map(is_numeric, sample))


def array_column(name: str, plain: Collection[str], arrays: Sequence[str], asked: Asked) -> str | None:
    """Which of a typed table's columns of `arrays` holds the examples, if none of the `plain` ones does."""
    if asked.text_key in arrays:
        return asked.text_key
    if not arrays or asked.text_key in plain or any(map(is_text_name, plain)):
        return None
    if len(arrays) > 1:
        raise InputError(
            f"{name} has several columns of arrays: {', '.join(arrays)}. Give one to --text-column."
        )
    return arrays[0]


def sample_of(table: Table) -> dict[str, list[str]]:
    """Each column's first cells. The table's rows still start at the first."""
    head = list(islice(table.rows, _SAMPLE))
    table.rows = chain(head, table.rows)
    if head and head[0].fault and not any(row.values for row in head):
        raise table.broken(head[0].line, head[0].fault)
    return {name: [row.values.get(name, "") for row in head] for name in table.columns}


def _only_plausible(table: Table, taken: Collection[str]) -> str:
    sample = {
        name: cells
        for name, cells in sample_of(table).items()
        if name not in taken and ":" not in name and not any(isinstance(cell, LabelList) for cell in cells)
    }
    worded = [name for name, cells in sample.items() if not all(map(is_number, filter(None, cells)))]
    prose = [name for name in worded if is_prose(sample[name])]
    files = [name for name in worded if all(map(medium_of, filter(None, sample[name])))]
    named = [name for name in prose or worded if is_text_name(name)]
    if (sample or not table.columns) and not any(map(any, sample.values())):
        raise empty_file(table.name)
    phrases = [name for name in worded if len(table.columns) == 1 or is_prose(sample[name], words=1)]
    plausible = named or prose or files or phrases
    has_features = sum(map(is_numeric, sample.values())) > 1
    if not plausible and has_features:
        return as_rows(table)
    if len(plausible) != 1:
        which = f", and {' and '.join(map(repr, prose))} all read as text" if len(prose) > 1 else ""
        raise InputError(
            f"{table.name} has no column '{TEXT}'. Its columns are {table.listing()}{which}. "
            "Name the one to read with --text-column, or columns of numbers with --features."
        )
    if has_features and not (named or prose or files):
        raise InputError(
            f"{table.name} has columns of numbers, and short phrases in '{plausible[0]}'. Either may be the "
            f"examples. Pass --text-column {plausible[0]}, or name the numbers with --features."
        )
    numbers = ", and --features reads numbers" * has_features
    message = "%s: reading the column '%s'. --text-column chooses another%s."
    logger.warning(message, table.name, plausible[0], numbers)
    return plausible[0]
