"""Finding the column that a criterion names."""

from collections.abc import Mapping
from difflib import get_close_matches

from polarized_vae.errors import InputError

_LISTED = 30


class MissingSource(InputError):
    """The column, or the function, that a criterion reads is not at hand."""


def column_named(
    name: str, columns: Mapping[str, list[str | None]], holder: str = "The data"
) -> list[str | None]:
    """The column's cells. Its name may be in any letter case."""
    folded = {own.casefold(): own for own in columns}
    if name in columns or name.casefold() in folded:
        return columns[name if name in columns else folded[name.casefold()]]
    if not columns:
        raise MissingSource(
            f"{holder} has no column '{name}', and no others besides the examples. "
            f"Give a table whose header names '{name}'."
        )
    nearest = get_close_matches(name.casefold(), folded, n=1)
    hint = f" Did you mean '{folded[nearest[0]]}'?" if nearest else ""
    listed = ", ".join(list(columns)[:_LISTED]) + (", …" if len(columns) > _LISTED else "")
    raise MissingSource(f"{holder} has no column '{name}'.{hint} Its columns are: {listed}.")
