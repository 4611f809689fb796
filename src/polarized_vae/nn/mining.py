"""Mining on a user's own rows, whose numbers stay those of their dataset."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, cast

import numpy as np

from polarized_vae import criteria
from polarized_vae.config import MiningConfig
from polarized_vae.criteria.base.answers import as_pairs
from polarized_vae.data import Corpus, Pairs
from polarized_vae.data.media import array_name
from polarized_vae.data.readers.cells import typed_row
from polarized_vae.data.targets import on_targets, target_columns
from polarized_vae.support.errors import ExampleError, InputError

_GRADES = "score"


def mine(
    criterion: Any,
    examples: Iterable[Any],
    y: Any = None,
    *,
    pairs: Iterable[Sequence[Any]] = (),
    **mining: Any,
) -> criteria.Relation:
    """Each example's positives and negatives under a criterion: a name, or your own function or object.

    `examples` are texts or arrays, and keep their numbers, repeats included. `label` and `value` read `y`,
    and `label:COLUMN` a column of it. `pairs`, `entailment` and `score` read `pairs`: (i, j), or (i, j, a
    bool, a label or a grade). `mining` takes `alike`, `unlike`, `positives` and `parser`. Refuses a criterion
    that finds no positives or no negatives.
    """
    corpus = _corpus(examples)
    given = target_columns(y, len(corpus))
    columns = {name: [_cell(row, value) for row, value in enumerate(own)] for name, own in given.items()}
    corpus = replace(corpus, columns=columns, pairs=_pairs(list(pairs), len(corpus)))
    if isinstance(criterion, str) and criterion == _GRADES:
        criterion = f"score:{_GRADES}"
    with criteria.custom_criteria({"criterion": on_targets(criterion, columns)}) as named:
        name = cast(dict[str, str], named)["criterion"]
        return criteria.mine(name, corpus, MiningConfig.parse(mining))


def _corpus(examples: Iterable[Any]) -> Corpus:
    if isinstance(examples, str | dict) or hasattr(examples, "columns"):
        raise InputError("Give the examples as a list of texts or as an array, and their columns as y.")
    rows = list(examples)
    if all(isinstance(row, str) for row in rows):
        return Corpus(rows)
    arrays = [np.asarray(row.detach().cpu() if hasattr(row, "detach") else row) for row in rows]
    for index, array in enumerate(arrays):
        if array.dtype.kind not in "biuf":
            raise ExampleError(index, "is not an array of numbers. Give only arrays, or only texts.")
    names = list(map(array_name, arrays))
    return Corpus(names, medium="vectors", arrays=dict(zip(names, arrays, strict=True)))


def _cell(row: int, value: Any) -> str | None:
    read = typed_row(row + 1, {"y": value})
    if read.fault:
        raise ExampleError(row, f"has a bad y: {read.fault}")
    return read.values.get("y") or None


def _pairs(pairs: list[Sequence[Any]], size: int) -> Pairs:
    if pairs and all(isinstance(pair, Sequence) and pair[2:] and isinstance(pair[2], str) for pair in pairs):
        ends = as_pairs(_GRADES, (pair[:2] for pair in pairs), size)
        return Pairs.of(ends.left.tolist(), ends.right.tolist(), [pair[2].lower() for pair in pairs])
    return as_pairs(_GRADES, pairs, size)
