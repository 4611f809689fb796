"""Aliases for absolute paths, so that a shared model folder says nothing about its owner's disk.

An alias is the file's name and a random token. The path is kept under that token, in the cache folder.
"""

import os
import re
import secrets
from contextlib import suppress
from pathlib import Path

from polarized_vae.support.atomic import staged_in
from polarized_vae.support.cache import cache_folder

_FOLDER = "paths"
_ALIAS = re.compile(r"(.*)@([0-9a-f]{24})", re.DOTALL)


def to_alias(path: Path) -> Path:
    """A relative path stays as it is. If the cache cannot be written, the alias leads nowhere."""
    if not (path := Path(os.path.expanduser(path))).is_absolute():  # noqa: PTH111 (never raises)
        return path
    folder, content = cache_folder() / _FOLDER, os.fsencode(path)
    token = new = secrets.token_hex(12)
    with suppress(OSError):
        known = (file.name for file in folder.glob("[0-9a-f]*") if file.read_bytes() == content)
        if (token := next(known, new)) == new:
            with staged_in(folder) as staging:
                (staging / token).write_bytes(content)
    return Path(f"{path.name}@{token}")


def from_alias(path: Path) -> Path:
    """The path, for the user who made the alias, and its bare name for anyone else."""
    if not (alias := _ALIAS.fullmatch(str(path))):
        return path
    with suppress(OSError):
        return Path(os.fsdecode((cache_folder() / _FOLDER / alias[2]).read_bytes()))
    return Path(alias[1])


def cache_entry(alias: Path) -> str | None:
    """Where an alias keeps its path, within the cache folder. None for what is no alias."""
    return f"{_FOLDER}/{found[2]}" if (found := _ALIAS.fullmatch(str(alias))) else None
