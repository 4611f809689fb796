"""A job's answers so far. A resumed job writes its output anew from them, so no row is lost or doubled."""

import json
import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from filelock import FileLock, Timeout

from polarized_vae.support.atomic import sync
from polarized_vae.support.cache import fingerprint
from polarized_vae.support.errors import ExampleError, InputError
from polarized_vae.support.streaming import despite_faults

logger = logging.getLogger(__name__)

# From examples to an answer for each, made of what JSON can hold.
Work = Callable[[list[str]], list[Any]]


@dataclass(frozen=True)
class Destination:
    path: Path
    overwrite: bool = False
    resume: bool = False

    @property
    def journal(self) -> Path:
        return self.path.with_name(f"{self.path.name}.resume")

    def check(self, *inputs: Path) -> None:
        """Refuses to write over an input, and over anything else unless that was asked for."""
        path = self.path
        if self.overwrite and self.resume:
            raise InputError("--resume goes on, and --overwrite starts again. Give one of them.")
        with _writing(path):
            if path.exists() and not path.is_file():
                raise InputError(f"{path} is a folder or a device. Give --out the name of a file.")
            if path.exists() and any(own.exists() and own.samefile(path) for own in inputs):
                raise InputError(f"{path} is the input too. Give --out another name.")
            if self.journal.exists() and not (self.resume or self.overwrite):
                raise InputError(
                    f"{path} is unfinished. Pass --resume to go on, or --overwrite to start again."
                )
            if path.exists() and not self.journal.exists() and not self.overwrite:
                finished = ", and has no unfinished job to resume" * self.resume
                raise InputError(f"{path} exists{finished}. Choose another --out, or pass --overwrite.")


class Journal:
    """A line of JSON for each chunk. Without a file, it keeps nothing."""

    def __init__(self, file: BinaryIO | None = None) -> None:
        self._file = file
        self.replayed = False  # whether the last answers were stored ones

    def answers(self, work: Work, examples: list[str]) -> list[Any]:
        """The stored answers, or else those of `work`. An example that it refused has its `ExampleError`."""
        entry = self._stored(key := fingerprint(examples))
        self.replayed = entry is not None
        if entry is None:
            found = despite_faults(work, examples)
            faults = [[own.index, own.fault] for own in found if isinstance(own, ExampleError)]
            answers = [None if isinstance(own, ExampleError) else own for own in found]
            line = json.dumps({"key": key, "answers": answers, "faults": faults})
            if self._file:
                _append(self._file, line)
            entry = json.loads(line)  # so that a resumed job gets the very same values
        for index, fault in entry["faults"]:
            entry["answers"][index] = ExampleError(index, fault)
        return entry["answers"]

    def _stored(self, key: str) -> dict[str, Any] | None:
        if not self._file:
            return None
        start, entry = self._file.tell(), _read(self._file)
        if entry and entry.get("key") == key:
            return entry
        if entry:
            logger.warning("The input has changed since the job stopped. It is done anew from the change.")
        self._file.truncate(self._file.seek(start))
        return None


@contextmanager
def journal_of(destination: Destination, settings: Mapping[str, Any]) -> Iterator[Journal]:
    """The block writes the output. The journal is removed only if that ends without an error."""
    path, lock = destination.path, Path(f"{destination.journal}.lock")
    with _writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            held = FileLock(lock).acquire(blocking=False)
        except Timeout:
            raise InputError(
                f"Another job is writing {path}. Wait for it, or choose another --out."
            ) from None
    try:
        with held, _writing(path):
            destination.check()
            if path.exists():
                path.open("ab").close()  # a write-protected file is refused before it gets a journal
            with destination.journal.open("a+b" if destination.resume else "w+b") as file:
                _start(file, path, json.loads(json.dumps(settings)))
                yield Journal(file)
            sync(path)
            destination.journal.unlink()
    except KeyboardInterrupt:
        logger.warning(
            "Stopped. %s has what was finished. Run the same command with --resume to go on.", path
        )
        raise
    finally:
        with suppress(OSError):
            lock.unlink()


def _start(file: BinaryIO, path: Path, settings: dict[str, Any]) -> None:
    file.seek(0)
    if (earlier := _read(file)) is None:
        file.truncate(file.seek(0))
        _append(file, json.dumps(settings))
    elif changed := [name for name in earlier | settings if earlier.get(name) != settings.get(name)]:
        raise InputError(
            f"{path} was started with another {changed[0].replace('_', '-')}. "
            "Resume it with the same, or pass --overwrite in place of --resume."
        )


def _read(file: BinaryIO) -> dict[str, Any] | None:
    """None at the end, and for the half of a line that a kill leaves."""
    line = file.readline()
    with suppress(ValueError):
        if line.endswith(b"\n") and isinstance(entry := json.loads(line), dict):
            return entry
    return None


def _append(file: BinaryIO, line: str) -> None:
    file.write(f"{line}\n".encode())
    file.flush()


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:  # of standard output
        raise
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror or error}. Fix that, or choose another --out."
        ) from None
