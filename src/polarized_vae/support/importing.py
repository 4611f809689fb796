"""MODULE:NAME, for a function of the user's. It runs code, so a model's settings never come here."""

import logging
import os
import pkgutil
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import invalidate_caches
from importlib.util import find_spec
from typing import Any

from polarized_vae.support.errors import InputError

logger = logging.getLogger(__name__)

_DOTTED = r"[^\W\d]\w*(?:\.[^\W\d]\w*)*"
_REFERENCE = re.compile(f"{_DOTTED}:{_DOTTED}")


def is_importable(reference: str) -> bool:
    """Whether it is MODULE:NAME, and there is such a module or package. Runs none of its code."""
    if not _REFERENCE.fullmatch(reference):
        return False
    package = re.split("[.:]", reference)[0]
    with _working_folder_first():
        return package in sys.modules or find_spec(package) is not None


def imported(reference: str) -> Any:
    """From the working folder, or else from an installed package."""
    module, _, name = reference.partition(":")
    if module.endswith(".py") or not is_importable(reference):
        raise InputError(
            f"Cannot import '{reference}'. Write MODULE:NAME, such as rules:is_question for a function of "
            "rules.py in the working folder. An installed package will do too."
        )
    try:
        with _working_folder_first():
            found = pkgutil.resolve_name(reference)
    except (ImportError, AttributeError, SyntaxError) as error:
        raise InputError(f"Cannot import '{reference}': {error}. Correct the name, or the module.") from error
    logger.info("Imported %s from the module %s.", name, module)
    return found


@contextmanager
def _working_folder_first() -> Iterator[None]:
    """As `python -m` has it. A console script has its own folder there."""
    sys.path.insert(0, folder := os.getcwd())  # noqa: PTH109
    invalidate_caches()
    try:
        yield
    finally:
        sys.path.remove(folder)
