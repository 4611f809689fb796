"""A score that cannot be computed here is left out, with its reason, and the rest go on."""

import importlib
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

from polarized_vae.errors import InputError

logger = logging.getLogger(__name__)


class Unavailable(InputError):
    """Something that a score needs is missing. The message says how to get it."""


def import_extra(module: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise Unavailable(
            f'It needs the `eval` extra ({error}). Run `pip install ".[eval]"` in a clone of polarized-vae.'
        ) from error


@contextmanager
def leaving_out(score: str, left_out: dict[str, str]) -> Iterator[None]:
    """Warn, and put the reason in `left_out`, if the block finds `score` unavailable."""
    try:
        yield
    except Unavailable as reason:
        left_out[score] = str(reason)
        logger.warning("Left out %s. %s", score, reason)
