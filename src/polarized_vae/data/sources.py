"""Whatever a user gives as data, to a corpus."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from polarized_vae.data.corpus import Corpus
from polarized_vae.data.lines import DEFAULT_ENCODING
from polarized_vae.data.readers.formats import open_table
from polarized_vae.data.readers.memory import table_of
from polarized_vae.data.reading import Reading
from polarized_vae.data.table import Asked, Table
from polarized_vae.support.errors import InputError

Source = str | os.PathLike[str] | Iterable[Any] | Mapping[str, Any] | Corpus

_BESIDE = ("syntax", "semantics", "reference")


def corpus_from(
    source: Source,
    *,
    text_column: str | None = None,
    encoding: str = DEFAULT_ENCODING,
    header: bool | None = None,
    features: Sequence[str] = (),
) -> Corpus:
    """The distinct examples of `source`, with their other columns and their pairs.

    `source` is a file, "-" for standard input, a list of `Path`s, a list of sentences or of dicts, a dict of
    columns, an array with an example in each row, a DataFrame or a Hugging Face dataset. `header` says
    whether CSV and Excel files have one. Refuses a source that is missing, empty or in another encoding, one
    whose header or text column is in doubt, and a broken row. With `features`, it is a table of numbers that
    has those columns.
    """
    if isinstance(source, Corpus):
        return source
    asked = Asked(text_column, encoding, header=header, features=tuple(features))
    return Reading(asked).corpus(_tables(source, asked))


def held_out_from(
    source: Source,
    *,
    text_column: str | None = None,
    encoding: str = DEFAULT_ENCODING,
    header: bool | None = None,
    features: Sequence[str] = (),
) -> tuple[Corpus, list[str]]:
    """The corpus of `source`, and every example in it together with its exemplars and references.

    Such data may be laid out unlike the training data, so it need not have `text_column`.
    """
    if isinstance(source, Corpus):
        return source, source.examples
    asked = Asked(text_column, encoding, _BESIDE, header, tuple(features))
    reading = Reading(asked)
    corpus = reading.corpus(_tables(source, asked), strict=False)
    return corpus, list(dict.fromkeys(corpus.examples) | reading.beside)


def sentences_from(
    source: Source,
    *,
    text_column: str | None = None,
    encoding: str = DEFAULT_ENCODING,
    header: bool | None = None,
    features: Sequence[str] = (),
) -> list[str]:
    """All that must stay out of training if `source` is held out. An empty list gives none."""
    if isinstance(source, Sequence) and not isinstance(source, str) and not source:
        return []
    return held_out_from(
        source, text_column=text_column, encoding=encoding, header=header, features=features
    )[1]


def _tables(source: Any, asked: Asked) -> Iterator[Table]:
    if isinstance(source, str | os.PathLike):
        source = [Path(source)]
    elif isinstance(source, Iterator | set):
        source = list(source)
    if isinstance(source, list | tuple) and not source:
        raise InputError("No data was given. Give at least one file or example.")
    if isinstance(source, list | tuple) and all(isinstance(item, os.PathLike) for item in source):
        return (open_table(Path(path), asked) for path in source)
    if isinstance(source, list | tuple) and all(map(_names_a_table, source)):
        raise InputError(
            f"A list of str is read as sentences. For files, give Path({source[0]!r}) and so on."
        )
    return iter([table_of(source, asked)])


def _names_a_table(item: Any) -> bool:
    return isinstance(item, str) and len(item) < 250 and bool(Path(item).suffix) and os.path.isfile(item)  # noqa: PTH113
