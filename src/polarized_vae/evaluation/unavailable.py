"""A score that cannot be computed here is left out, with its reason, and the rest go on."""

import importlib
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

from polarized_vae.support.errors import InputError
from polarized_vae.support.extras import needing

logger = logging.getLogger(__name__)


class Unavailable(InputError):
    """Something that a score needs is missing. The message says how to get it."""


def import_extra(module: str) -> ModuleType:
    try:
        with needing("eval"):
            return importlib.import_module(module)
    except InputError as error:
        raise Unavailable(str(error)) from None
    except ImportError as error:
        hint = 'pip install --force-reinstall "polarized-vae[eval]"'
        raise Unavailable(f"{module} is installed, but broken ({error}). Repair it with: {hint}") from error


@contextmanager
def leaving_out(score: str, left_out: dict[str, str]) -> Iterator[None]:
    """Warn, and put the reason in `left_out`, if the block finds `score` unavailable."""
    try:
        yield
    except Unavailable as reason:
        left_out[score] = str(reason)
        logger.warning("Left out %s. %s", score, reason)
