"""Training files to a corpus: which columns hold examples, pairs and trees."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from polarized_vae.data.builder import CorpusBuilder
from polarized_vae.data.corpus import Corpus
from polarized_vae.data.formats import open_table
from polarized_vae.data.lines import DEFAULT_ENCODING
from polarized_vae.data.table import TEXT, Row, Table, column_key, empty_file
from polarized_vae.errors import InputError

logger = logging.getLogger(__name__)

_TEXT_COLUMNS = (
    ("sentence1", "sentence2"),
    ("sentence_1", "sentence_2"),
    ("premise", "hypothesis"),
    ("sentence_a", "sentence_b"),
    (TEXT,),
    ("sentence",),
)
_LABEL_COLUMNS = ("gold_label", "entailment_label", "label")
_NO_LABEL = ("-", "")  # SNLI writes "-" where its annotators had no majority
_TRANSFER_COLUMNS = ("syntax", "semantics", "reference")


def read_corpus(
    paths: Sequence[Path], *, text_column: str | None = None, encoding: str = DEFAULT_ENCODING
) -> Corpus:
    """The distinct examples of all the files, with their other columns and their labelled pairs.

    Refuses a file that is missing, empty, in another encoding or without a text column, and a broken row.
    """
    if not paths:
        raise InputError("No data was given. Name at least one file.")
    corpus = CorpusBuilder()
    for path in paths:
        table = _open(path, text_column, encoding)
        columns = _text_columns(table, text_column)
        if len(columns) == 2:
            _add_pairs(corpus, table, columns)
        else:
            for row, (text,) in _rows_with_text(table, columns):
                corpus.add(text, {name: value for name, value in row.values.items() if name != columns[0]})
    return corpus.build()


def read_sentences(
    paths: Sequence[Path], *, text_column: str | None = None, encoding: str = DEFAULT_ENCODING
) -> list[str]:
    """Every distinct sentence of the files, with the exemplars and references of a file of transfers.

    These files may be laid out unlike the training data, so they need not have `text_column`.
    """
    sentences: dict[str, None] = {}
    for path in paths:
        table = _open(path, text_column, encoding)
        has_named_column = column_key(text_column or "") in table.columns
        columns = _text_columns(table, text_column if has_named_column else None)
        others = (*(name for names in _TEXT_COLUMNS for name in names), *_TRANSFER_COLUMNS)
        columns += tuple(name for name in others if name in table.columns and name not in columns)
        for _, texts in _rows_with_text(table, columns):
            sentences.update(dict.fromkeys(filter(None, texts)))
    return list(sentences)


def _open(path: Path, text_column: str | None, encoding: str) -> Table:
    expected = {name for names in _TEXT_COLUMNS for name in names}
    return open_table(Path(path), expected | {column_key(text_column or TEXT)}, encoding)


def _text_columns(table: Table, text_column: str | None) -> tuple[str, ...]:
    if text_column and not table.plain:
        if column_key(text_column) not in table.columns:
            raise table.missing(text_column, "Give one of them to --text-column.")
        return (column_key(text_column),)
    for names in _TEXT_COLUMNS:
        if all(name in table.columns for name in names):
            return names
    raise table.missing(TEXT, "Name the one to read with --text-column, or add a header if there is none.")


def _rows_with_text(table: Table, columns: tuple[str, ...]) -> Iterator[tuple[Row, list[str]]]:
    found, incomplete, first_incomplete = False, 0, 0
    for row in table.rows:
        texts = [table.cell(row, column) for column in columns]
        if not all(texts) and any(row.values.values()):
            incomplete += 1
            first_incomplete = first_incomplete or row.line
        if any(texts):
            found = True
            yield row, texts
    if not found:
        raise empty_file(f"Column '{columns[0]}' of {table.name}" if incomplete else table.name)
    if incomplete:
        message = "%s: skipped the blank text in %d of its rows, first on line %d."
        logger.warning(message, table.name, incomplete, first_incomplete)


def _add_pairs(corpus: CorpusBuilder, table: Table, columns: tuple[str, ...]) -> None:
    label_column = next((name for name in _LABEL_COLUMNS if name in table.columns), None)
    if not label_column:
        logger.warning("%s has no column gold_label, so it gives sentences but no pairs.", table.name)
    for row, texts in _rows_with_text(table, columns):
        indices = []
        for column, text in zip(columns, texts, strict=True):
            if text:
                tree = row.values.get(f"{column}_parse")
                indices.append(corpus.add(text, {"tree": tree} if tree else {}))
        label = table.cell(row, label_column).lower() if label_column else ""
        if len(indices) == 2 and label not in _NO_LABEL:
            corpus.add_pair(indices[0], indices[1], label)
