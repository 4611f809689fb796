"""Tables to a corpus of examples and pairs."""

import logging
from collections.abc import Iterable, Iterator

import numpy as np

from polarized_vae.data.builder import CorpusBuilder
from polarized_vae.data.columns import KNOWN_NAMES, PATH_COLUMNS, example_columns, holds_paths
from polarized_vae.data.corpus import Corpus
from polarized_vae.data.labels import SPREADSHEET_ERRORS, LabelList, is_missing
from polarized_vae.data.media import KNOWN_FILES, medium_of, resolved
from polarized_vae.data.table import Asked, Row, Table, empty_file, fault_of, stem
from polarized_vae.data.totals import rows_of
from polarized_vae.data.verdicts import LABEL_COLUMNS

logger = logging.getLogger(__name__)

_NO_LABEL = ("-", "")  # SNLI writes "-" where its annotators had no majority


class Reading:
    """Gathers any number of tables, which must be of one medium."""

    def __init__(self, asked: Asked) -> None:
        self._asked = asked
        self._corpus = CorpusBuilder()
        self._arrays: dict[str, np.ndarray] = {}
        self._medium: str | None = None
        self.beside: dict[str, None] = {}  # exemplars and references: the cells of `asked.others`

    def corpus(self, tables: Iterable[Table], strict: bool = True) -> Corpus:
        """Unless `strict`, a table that lacks the text column is read as if none had been named."""
        for table in tables:
            has_column = strict or self._asked.text_key in table.columns
            self._add(table, self._asked if has_column else self._asked._replace(text_column=None))
        return self._corpus.build(self._medium or "text", self._arrays)

    def _add(self, table: Table, asked: Asked) -> None:
        columns = example_columns(table, asked)
        are_paths = holds_paths(table, columns[0])
        known = [key for key in table.columns if key in KNOWN_NAMES and (key in PATH_COLUMNS) == are_paths]
        others = [key for key in table.columns if stem(key) in asked.others] + known if asked.others else []
        for row, examples in _rows_with_examples(table, columns):
            beside = [row.values.get(key, "") for key in others]
            if are_paths and not table.arrays:
                examples = [resolved(name, table.folder) for name in examples]
                beside = [resolved(name, table.folder) for name in beside]
            for example in filter(None, examples):
                self._check_medium(table, row, example, are_paths)
            self.beside.update(dict.fromkeys(filter(None, beside)))
            if len(columns) == 2:
                self._add_pair(row, dict(zip(columns, examples, strict=True)), table.place(row.line))
            else:
                values = {k: v for k, v in row.values.items() if k != columns[0]}
                self._corpus.add(examples[0], values, table.place(row.line))
        self._arrays |= table.arrays

    def _check_medium(self, table: Table, row: Row, example: str, is_path: bool) -> None:
        medium = medium_of(example) if is_path else "text"
        if example in table.arrays:
            medium = "vectors" if table.arrays[example].ndim == 1 else "images"
        if medium is None:
            mend = f"Name the column of text with --text-column, or list files that end in: {KNOWN_FILES}."
            raise table.broken(row.line, f"'{example[-80:]}' is not a kind of file that can be read. {mend}")
        if medium != (self._medium or medium):
            mend = "A model is of one medium: give them apart."
            raise table.broken(row.line, f"it gives {medium}, after {self._medium}. {mend}")
        self._medium = medium

    def _add_pair(self, row: Row, examples: dict[str, str], place: str) -> None:
        indices = []
        for column, example in examples.items():
            if example:
                tree = row.values.get(f"{column}_parse")
                indices.append(self._corpus.add(example, {"tree": tree} if tree else {}, place))
        label = next((row.values[key].lower() for key in LABEL_COLUMNS if key in row.values), None)
        if len(indices) == 2 and label not in _NO_LABEL:
            values = {
                key: cell
                for key, cell in row.values.items()
                if key not in examples and not key.endswith("_parse") and not isinstance(cell, LabelList)
            }
            self._corpus.add_pair(indices[0], indices[1], label or "", values, place)


def _rows_with_examples(table: Table, columns: tuple[str, ...]) -> Iterator[tuple[Row, list[str]]]:
    found, incomplete, first_incomplete = False, 0, 0
    for row in rows_of(table, columns[0]):
        if fault := fault_of(row, columns):
            raise table.broken(row.line, fault)
        is_blank = not any(row.values.values())
        for key, cell in row.values.items():  # an example may well be "n/a"
            if cell in SPREADSHEET_ERRORS if key in columns else is_missing(cell):
                row.values[key] = ""
        examples = [row.values.get(column, "") for column in columns]
        if not all(examples) and not is_blank:
            incomplete += 1
            first_incomplete = first_incomplete or row.line
        if any(examples):
            found = True
            yield row, examples
    if not found:
        raise empty_file(f"Column '{columns[0]}' of {table.name}" if incomplete else table.name)
    if incomplete:
        message = "%s: skipped the blank text in %d of its rows, first on %s %d."
        logger.warning(message, table.name, incomplete, table.unit, first_incomplete)
