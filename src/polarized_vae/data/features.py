"""Which columns of a table of numbers a model reads."""

import csv
import json
import logging
import re
from collections.abc import Collection, Sequence

import numpy as np

from polarized_vae.data.builder import CorpusBuilder
from polarized_vae.data.corpus import Corpus
from polarized_vae.data.number_rows import Cells, is_numeric, is_row, row_text
from polarized_vae.data.table import column_key
from polarized_vae.support.errors import InputError, unknown_choice

logger = logging.getLogger(__name__)

_IDENTIFIER = re.compile(r"(?i:(?:^|[\W_])id$|^id[\W_]|^index$|^unnamed: ?\d+$)|[a-z]I[dD]$")
_FEWEST_TO_COUNT = 20  # rows, whose numbers then do not rise in ones by chance
_SHOWN = 20


def feature_names(given: str | Sequence[str] | None) -> tuple[str, ...]:
    """Several in one string stand between commas, as in a row of CSV."""
    names = next(csv.reader([given], skipinitialspace=True), []) if isinstance(given, str) else given
    return tuple(str(name).strip() for name in (() if names is None else names))


def chosen_features(corpus: Corpus, asked: Sequence[str], taken: Collection[str]) -> tuple[str, ...]:
    """As the table spells them. Unless `asked`, the numeric columns besides ids and the keys in `taken`."""
    rows = [json.loads(example) for example in corpus.examples]
    names = {column_key(name): name for name in rows[0]}
    for name in asked:
        if column_key(name) not in names:
            raise unknown_choice("column", name, names.values())
    if asked:
        return tuple(dict.fromkeys(names[column_key(name)] for name in asked))
    features = [
        name
        for key, name in names.items()
        if key not in taken
        and is_numeric([cell or "" for cell in corpus.columns[key]])
        and not _is_identifier(name, rows)
    ]
    if not features:
        raise InputError("The table has no numbers besides its labels and ids. Name some with --features.")
    others = [name for name in names.values() if name not in features]
    logger.info("Features: %s. Not features: %s. --features chooses.", listing(features), listing(others))
    return tuple(features)


def with_features(corpus: Corpus, features: Sequence[str]) -> Corpus:
    """Each row with only these columns, so that two which differ only by an id are one example."""
    if not features or corpus.medium != "table":
        return corpus
    builder, empty, skipped = CorpusBuilder(), row_text(dict.fromkeys(features)), []
    for index, example in enumerate(corpus.examples):
        values = {key: cells[index] or "" for key, cells in corpus.columns.items()}
        place = corpus.places[index] if corpus.places else ""
        if (row := only(example, features)) == empty:
            skipped.append(place)
        else:
            builder.add(row, values, place)
    if skipped:
        logger.warning(
            "Skipped %d rows whose features are all missing, first at %s.", len(skipped), skipped[0]
        )
    return builder.build(corpus.medium)


def only(row: str, features: Sequence[str]) -> str:
    if not features or not is_row(row):
        return row
    cells = {column_key(name): cell for name, cell in json.loads(row).items()}
    return row_text({name: cells[key] for name in features if (key := column_key(name)) in cells})


def listing(names: Sequence[str]) -> str:
    return ", ".join(names[:_SHOWN]) + ", …" * (len(names) > _SHOWN) or "none"


def _is_identifier(name: str, rows: list[Cells]) -> bool:
    numbers = [cell for row in rows if isinstance(cell := row.get(name), float)]
    counts_rows = len(numbers) >= _FEWEST_TO_COUNT and bool((np.diff(numbers) == 1).all())
    return counts_rows or bool(_IDENTIFIER.search(name))
