"""The study file: one SQLite database, with a format version."""

import os
import sqlite3
import stat
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePath
from urllib.parse import quote

from polarized_vae.support.errors import InputError

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"PVST")
_LOCK_SECONDS = 20

_TABLES = (
    "study (seed TEXT, pairs INTEGER, identical INTEGER, shuffle_key BLOB, organiser_token TEXT)",
    "systems (position INTEGER PRIMARY KEY, name TEXT UNIQUE)",
    "examples (number INTEGER PRIMARY KEY, pair INTEGER, text TEXT, syntax TEXT)",
    "outputs (example INTEGER, system TEXT, output TEXT, PRIMARY KEY (example, system))",
    "raters (position INTEGER PRIMARY KEY, name TEXT UNIQUE, token TEXT UNIQUE)",
    "votes (rater TEXT, example INTEGER, question TEXT, output TEXT, time TEXT,"
    " PRIMARY KEY (rater, example, question))",
    "tie_breaks (example INTEGER, question TEXT, output TEXT, among TEXT, PRIMARY KEY (example, question))",
)


class StorageError(InputError):
    """The file is at fault, not the request: it is damaged, locked, read-only or on a full disk."""


def file_uri(path: PurePath) -> str:
    """Of an absolute path. `as_uri` would make a UNC path's server the authority, which SQLite refuses."""
    return "file:///" + quote(os.fsencode(path.as_posix().removeprefix("/")), safe="/:")


@contextmanager
def transaction(path: Path, *, write: bool = False) -> Iterator[sqlite3.Connection]:
    """What is written is on the disk when this ends. Each has its own connection, so any thread may call."""
    address = f"{file_uri(path.absolute())}?mode=rw"  # which never makes a file
    try:
        with closing(sqlite3.connect(address, uri=True, timeout=_LOCK_SECONDS, isolation_level=None)) as db:
            # A rollback journal keeps the study in one file. Deleting it commits, and only EXTRA syncs that.
            db.execute("PRAGMA synchronous = EXTRA")
            db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield db
            db.execute("COMMIT")
    except sqlite3.DatabaseError as error:
        raise _explained(path, error) from None


@contextmanager
def new_file(path: Path) -> Iterator[sqlite3.Connection]:
    """An empty study to fill. Refuses a path that exists, and leaves no file if filling it fails."""
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Name a new file, such as {path / 'study.sqlite'}.")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600, exist_ok=False)  # it holds the private links
    except OSError as error:
        if isinstance(error, FileExistsError) and path.parent.is_dir():
            raise InputError(f"{path} exists, and a study is never overwritten. Name a new file.") from None
        raise InputError(f"Cannot write {path}: {error.strerror}. Name another place.") from None
    try:
        with transaction(path, write=True) as db:
            db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
            for table in _TABLES:
                db.execute(f"CREATE TABLE {table}")
            yield db
    except BaseException:
        path.unlink()
        raise


def check_file(path: Path) -> None:
    """Refuses anything but a whole study in a format that this version reads."""
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise _foreign(path)
    except FileNotFoundError:
        raise InputError(f"{path} does not exist. Check the path, or run `pvae study create`.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    with transaction(path) as db:

        def pragma(name: str) -> int | str:
            return db.execute(f"PRAGMA {name}").fetchone()[0]

        if pragma("application_id") != _APPLICATION_ID:
            raise _foreign(path)
        if (version := int(pragma("user_version"))) > FORMAT_VERSION:
            raise StorageError(
                f"{path} is a study of format {version}, and this polarized-vae reads format "
                f"{FORMAT_VERSION}. Upgrade polarized-vae."
            )
        # SQLite reads zeros past the end of a file, so it can miss a cut inside the last page.
        if path.stat().st_size % int(pragma("page_size")) or pragma("quick_check") != "ok":
            raise _damaged(path)
        if db.execute("SELECT count(*) FROM study").fetchone() != (1,):
            raise _damaged(path)


def _explained(path: Path, error: sqlite3.DatabaseError) -> StorageError:
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT)  # text that is not UTF-8 has none
    if code == sqlite3.SQLITE_NOTADB:
        return _foreign(path)
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_ERROR):
        return _damaged(path)
    return StorageError(
        f"Cannot use {path}: {error}. Check that its disk has room, that you can write to it and its "
        "folder, and that no other program is editing it."
    )


def _foreign(path: Path) -> StorageError:
    return StorageError(f"{path} is not a study. Give a file that `pvae study create` made.")


def _damaged(path: Path) -> StorageError:
    return StorageError(f"{path} is cut short or damaged. Copy it again, with its server stopped.")
