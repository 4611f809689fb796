"""A table of numbers written out again, with the model's numbers in place of its own."""

import math
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np

from polarized_vae.data.table import column_key
from polarized_vae.jobs.records import Records
from polarized_vae.jobs.writers import Copied, open_writer
from polarized_vae.support.atomic import staged_in
from polarized_vae.support.errors import InputError


def write_feature_rows(
    path: Path,
    features: Sequence[str],
    rows: Sequence[np.ndarray | None],
    source: Records | None,
    added: Mapping[str, str],
) -> None:
    """`rows` has one for each record of `source`, whose other cells are kept. Every row gets `added`."""
    columns: dict[str, type | Copied] = (
        {name: Copied([source], name) for name in source.kinds} if source else {}
    )
    spelt = {column_key(name): name for name in columns}
    numbers = np.array([np.full(len(features), np.nan) if row is None else row for row in rows])
    kinds = {
        spelt.get(column_key(name), name): int if _is_whole(cells) else float
        for name, cells in zip(features, numbers.T, strict=True)
    }
    kept: Any = (record.cells for record in source) if source else [{}] * len(rows)

    def cells_of(row: np.ndarray) -> dict[str, Any]:
        pairs = zip(kinds.items(), row.tolist(), strict=True)
        return {name: None if math.isnan(number) else kind(number) for (name, kind), number in pairs}

    try:
        with (
            staged_in(path.parent) as staging,
            closing(open_writer(staging / path.name, columns | kinds | dict.fromkeys(added, str))) as writer,
        ):
            writer.write(own | cells_of(row) | dict(added) for own, row in zip(kept, numbers, strict=True))
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None


def _is_whole(cells: np.ndarray) -> bool:
    known = np.nan_to_num(cells)
    return bool(((known.round() == known) & (abs(known) < 2**53)).all())
