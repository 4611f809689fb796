"""A table in Python, with a row for each rewrite."""

import logging
from collections.abc import Callable
from contextlib import closing
from typing import Any

from polarized_vae.augmentation.variants import Variants, pool_size
from polarized_vae.candidate import Candidate, unchanged_summary
from polarized_vae.data.readers.memory import table_of
from polarized_vae.data.rows import input_column
from polarized_vae.data.table import TEXT, Asked, column_key, free_names
from polarized_vae.support.errors import InputError
from polarized_vae.support.progress import tracked
from polarized_vae.support.streaming import SEARCH_CHARACTERS, despite_faults, sized_chunks

logger = logging.getLogger(__name__)

ADDED = ("source_row", "confidence")


def augment_frame(
    paraphrase: Callable[..., list[list[Candidate]]], source: Any, count: int, text_column: str | None
) -> Any:
    """`paraphrase` takes texts and a `count`."""
    pool, frame = pool_size(count), _frame(source)
    paraphrase([], count=pool)  # refuses a bad request even if there are no rows
    column, texts = _texts(frame, text_column)
    places: list[int] = []
    rewrites: dict[int, Candidate] = {}  # by place in the result
    with closing(Variants(texts, count)) as variants, tracked("Augmenting", lambda: len(texts)) as advance:
        for chunk in sized_chunks(range(len(texts)), lambda row: len(texts[row]), SEARCH_CHARACTERS):
            answers = despite_faults(lambda own: paraphrase(own, count=pool), [texts[row] for row in chunk])
            for row, answer in zip(chunk, answers, strict=True):
                chosen = variants.choose(texts[row], answer)
                rewrites |= dict(enumerate(chosen, len(places) + 1))
                places += [row] * (1 + len(chosen))
            advance(len(chunk))
    if variants.unchanged:
        logger.warning("%s", unchanged_summary(variants.unchanged, len(texts)))
    return _with_rewrites(frame, column, places, rewrites)


def _frame(source: Any) -> Any:
    try:
        import pandas
    except ModuleNotFoundError:
        raise InputError("This returns a DataFrame. Install pandas, or use `pvae augment`.") from None
    if isinstance(source, pandas.DataFrame):
        return source
    if isinstance(source, pandas.Series):
        return source.to_frame(TEXT if source.name is None else source.name)
    if hasattr(source, "to_pandas"):
        return source.to_pandas()
    if isinstance(source, list | tuple) and all(isinstance(own, str) for own in source):
        return pandas.DataFrame({TEXT: list(source)})
    if isinstance(source, list | tuple | dict):
        table_of(source, Asked())  # refuses what is no table
        return pandas.DataFrame(source)
    raise InputError(
        f"A {type(source).__name__} is no table. Give a DataFrame, a dict of columns, or a list of dicts or "
        "of sentences. For a file, use `pvae augment`."
    )


def _texts(frame: Any, text_column: str | None) -> tuple[Any, list[str]]:
    """The label of the column of texts, and its cells."""
    if frame.empty:
        return None, [""] * len(frame)
    table = table_of(frame, asked := Asked(text_column))
    key, texts = input_column(table, asked, paths=False), []
    for row in table.rows:
        if row.fault:
            raise table.broken(row.line, row.fault)
        texts.append(str(row.values.get(key, "")))
    return next(label for label in frame.columns if column_key(str(label)) == key), texts


def _with_rewrites(frame: Any, column: Any, places: list[int], rewrites: dict[int, Candidate]) -> Any:
    result = frame.iloc[places].reset_index(drop=True)
    if rewrites:
        cells, kind = result[column].astype(object), result[column].dtype
        cells[list(rewrites)] = [own.text for own in rewrites.values()]
        result[column] = cells.astype("category" if kind == "category" else kind)
    source_row, confidence = free_names(ADDED, list(map(str, frame.columns)))
    result[source_row] = frame.index.to_flat_index()[places]
    result[confidence] = [rewrites[at].confidence if at in rewrites else None for at in range(len(places))]
    return result.astype({confidence: float})
