"""`y` as scikit-learn has it: a value for each example, or a table of them."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from polarized_vae.support.errors import InputError

TARGET = "y"  # the column that a one-dimensional `y` becomes


def target_columns(y: Any, rows: int) -> dict[str, list[Any]]:
    """By position, whatever index `y` has. Refuses another length than `rows`, and an unnamed table."""
    if y is None:
        return {}
    named = y if isinstance(y, Mapping) or hasattr(y, "columns") else {TARGET: y}
    columns = {}
    for name in getattr(named, "columns", named):
        given: Any = named[name]
        values = np.asarray(given.tolist() if hasattr(given, "tolist") else given, object)
        if values.shape not in ((rows,), (rows, 1)):
            raise InputError(
                f"'{name}' has the shape {values.shape}, and there are {rows:,} examples. Give one value "
                "for each example, or several columns as a DataFrame or a dict."
            )
        columns[str(name)] = values.ravel().tolist()
    return columns


def on_targets(criterion: Any, columns: Mapping[str, Any]) -> Any:
    """A bare `label` or `value` reads the only column. Any other criterion is returned as it is."""
    if not isinstance(criterion, str) or criterion not in ("label", "value"):
        return criterion
    if not columns:
        raise InputError(f"The criterion '{criterion}' reads y, and none was given. Give y.")
    if len(columns) > 1:
        raise InputError(f"y has the columns {', '.join(columns)}. Name one, as in '{criterion}:COLUMN'.")
    return f"{criterion}:{next(iter(columns))}"
