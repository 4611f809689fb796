"""Results of slow steps, kept on disk under a hash of what they were computed from."""

import hashlib
import json
import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

import numpy as np
import platformdirs
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from polarized_vae.support.atomic import staged_in
from polarized_vae.support.checksums import CHECKSUM, checksum, verify

logger = logging.getLogger(__name__)

Arrays = dict[str, np.ndarray]

_KEY_LENGTH = 32
_used: ContextVar[list[str]] = ContextVar("used")


def cache_folder() -> Path:
    return Path(os.environ.get("PVAE_CACHE") or platformdirs.user_cache_dir("polarized-vae"))


def fingerprint(*parts: object) -> str:
    """A hash of arrays and of anything that JSON can hold."""
    digest = hashlib.sha256()
    for part in parts:
        data = part.tobytes() if isinstance(part, np.ndarray) else json.dumps(part, sort_keys=True).encode()
        digest.update(hashlib.sha256(data).digest())
    return digest.hexdigest()[:_KEY_LENGTH]


def cached(kind: str, key: str, compute: Callable[[], Arrays]) -> Arrays:
    """The arrays stored under `key`, computed and stored first if they are missing or damaged."""
    entry = f"{kind}/{key}.safetensors"
    _used.get([]).append(entry)
    path = cache_folder() / entry
    try:
        return _read(path)
    except (OSError, SafetensorError, ValueError):
        arrays = {name: np.ascontiguousarray(array) for name, array in compute().items()}
    try:
        with staged_in(path.parent) as staging:
            save_file(arrays, staging / path.name, {CHECKSUM: checksum(arrays)})
    except (OSError, SafetensorError) as error:
        logger.warning("Could not cache %s (%s). Set PVAE_CACHE to a folder you can write to.", kind, error)
    return arrays


def _read(path: Path) -> Arrays:
    with safe_open(path, "np") as file:
        arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 (not a dict)
        verify(arrays, (file.metadata() or {}).get(CHECKSUM, ""))
    return arrays


def forget(*kinds: str) -> None:
    """Removes the entries of kinds that are no longer kept."""
    for kind in kinds:
        for path in (cache_folder() / kind).glob("[0-9a-f]" * _KEY_LENGTH + ".*"):
            with suppress(OSError):  # a read-only cache
                path.unlink()


@contextmanager
def noting_entries(entries: list[str]) -> Iterator[None]:
    """Appends to `entries` each file that `cached` uses meanwhile, relative to the cache folder."""
    token = _used.set(entries)
    try:
        yield
    finally:
        _used.reset(token)
