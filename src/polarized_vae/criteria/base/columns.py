"""Finding the column that a criterion names."""

from collections.abc import Collection
from difflib import get_close_matches

from polarized_vae.data import Corpus
from polarized_vae.data.table import column_key
from polarized_vae.support.errors import MissingSource

_LISTED = 30


def example_column(name: str, corpus: Corpus) -> list[str | None]:
    if own := _spelt(name, corpus.columns):
        return corpus.columns[own]
    if _spelt(name, corpus.pairs.columns):
        raise MissingSource(
            f"The column '{name}' describes pairs, not examples. Use 'score:{name}' if it holds grades, "
            "or 'pairs' if it says whether they are alike."
        )
    raise _missing(name, "The data", corpus.columns)


def pair_column(name: str, corpus: Corpus) -> list[str | None]:
    if own := _spelt(name, corpus.pairs.columns):
        return corpus.pairs.columns[own]
    if _spelt(name, corpus.columns):
        raise MissingSource(f"The column '{name}' describes examples, not pairs. Use 'value:{name}'.")
    if not len(corpus.pairs):
        raise MissingSource(
            f"The data has no pairs to take '{name}' from. "
            f"Give a table with the columns sentence1, sentence2 and {name}."
        )
    raise _missing(name, "The table of pairs", corpus.pairs.columns)


def _spelt(name: str, columns: Collection[str]) -> str | None:
    return name if name in columns else {column_key(own): own for own in columns}.get(column_key(name))


def _missing(name: str, holder: str, columns: Collection[str]) -> MissingSource:
    if not columns:
        return MissingSource(
            f"{holder} has no column '{name}', and no others besides the examples. "
            f"Give a table whose header names '{name}'."
        )
    nearest = get_close_matches(column_key(name), columns, n=1)
    hint = f" Did you mean '{nearest[0]}'?" if nearest else ""
    listed = ", ".join(list(columns)[:_LISTED]) + (", …" if len(columns) > _LISTED else "")
    return MissingSource(f"{holder} has no column '{name}'.{hint} Its columns are: {listed}.")
