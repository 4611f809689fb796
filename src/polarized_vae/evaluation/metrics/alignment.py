"""The check that every score starts with."""

from collections.abc import Sequence

from polarized_vae.support.errors import InputError


def require_aligned(texts: Sequence[str], **others: Sequence[str] | None) -> None:
    """Refuse to score nothing, or columns that do not have one sentence for each text."""
    for name, column in {"texts": texts, **others}.items():
        if isinstance(column, str):
            raise InputError(f"`{name}` is one string. Give a list of sentences.")
        if column is not None and len(column) != len(texts):
            raise InputError(
                f"There are {len(texts):,} pairs but {len(column):,} {name}. "
                "Give one for each pair, in the same order, and an empty one where there is none."
            )
    if not len(texts):
        raise InputError("There is nothing to score. Give at least one sentence.")
