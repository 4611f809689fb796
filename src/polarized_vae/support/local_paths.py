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

_ALIAS = re.compile(r"(.*)@([0-9a-f]{24})", re.DOTALL)


def to_alias(path: Path) -> Path:
    """A relative path stays as it is. If the cache cannot be written, only the name is left."""
    if not (path := Path(os.path.expanduser(path))).is_absolute():  # noqa: PTH111 (never raises)
        return path
    folder, content = cache_folder() / "paths", os.fsencode(path)
    try:
        known = (file.name for file in folder.glob("[0-9a-f]*") if file.read_bytes() == content)
        if not (token := next(known, None)):
            with staged_in(folder) as staging:
                (staging / (token := secrets.token_hex(12))).write_bytes(content)
    except OSError:
        return Path(path.name)
    return Path(f"{path.name}@{token}")


def from_alias(path: Path) -> Path:
    """The path, for the user who made the alias, and its bare name for anyone else."""
    if not (alias := _ALIAS.fullmatch(str(path))):
        return path
    with suppress(OSError):
        return Path(os.fsdecode((cache_folder() / "paths" / alias[2]).read_bytes()))
    return Path(alias[1])
