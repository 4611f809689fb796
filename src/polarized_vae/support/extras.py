"""Imports that only an optional extra supplies."""

from collections.abc import Iterator
from contextlib import contextmanager

from polarized_vae.support.errors import InputError


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Turns a failed import into an error that names the install command."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise InputError(
            f"This needs {error.name}, from the extra '{extra}'. "
            f'Install it with: pip install "polarized-vae[{extra}]" (in a clone: pip install ".[{extra}]").'
        ) from None
