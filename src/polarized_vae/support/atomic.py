"""Writing files so that a failure or a kill never leaves a partial one in their place."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from polarized_vae.support.errors import InputError

_PREFIX = ".writing-"


@contextmanager
def staged_in(folder: Path) -> Iterator[Path]:
    """An empty folder to write in. Its files move into `folder` only if the block ends without an error."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=_PREFIX) as name:
        yield (staging := Path(name))
        files = sorted(filter(Path.is_file, staging.rglob("*")))
        targets = {file: folder / file.relative_to(staging) for file in files}
        for file, target in targets.items():
            if target.is_file():
                sync(file)  # a network disk reports an exceeded quota only now
                shutil.copymode(target, file)
        for file, target in targets.items():
            target.parent.mkdir(parents=True, exist_ok=True)
            file.replace(target)


def require_free(path: Path, overwrite: bool) -> None:
    """Refuses a file that exists, unless `overwrite` is set."""
    if not overwrite and os.path.isfile(path):  # noqa: PTH113 (never raises)
        raise InputError(f"{path} exists. Choose another name, or pass --overwrite.")


def write_file(path: Path, content: bytes, *, overwrite: bool) -> None:
    """Writes a file that the user named, whole or not at all. A failure is an `InputError`."""
    require_free(path, overwrite)
    try:
        if path.exists() and not path.is_file():  # such as a pipe, which a rename would replace
            path.write_bytes(content)
            return
        target = path.resolve()  # a link stays a link
        if target.exists():
            target.open("ab").close()  # a rename would pass over a write protection
        with staged_in(target.parent) as staging:
            (staging / target.name).write_bytes(content)
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror}. Fix that, or choose another place."
        ) from None


def remove_unfinished(folder: Path) -> None:
    """Removes what a killed writer left. No other process may be writing in `folder`."""
    for path in folder.glob(f"{_PREFIX}*"):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()


def sync(path: Path) -> None:
    """Waits until a file's bytes, or a folder's names, are on the disk."""
    if os.name == "nt" and path.is_dir():  # Windows cannot open a folder
        return
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
