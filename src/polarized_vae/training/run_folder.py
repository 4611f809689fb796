"""The folder that a run writes: the best model so far, its metrics, and a checkpoint."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from polarized_vae.data.run_record import SOURCES, aliases
from polarized_vae.model import PolarizedVAE
from polarized_vae.model import folder as model_folder
from polarized_vae.model.card import with_verdict
from polarized_vae.support.atomic import remove_unfinished, staged_in, sync
from polarized_vae.support.errors import InputError

CHECKPOINT, METRICS = "checkpoint.safetensors", "metrics.jsonl"
LOCK = ".pvae.lock"
NEXT_RUN = "pvae-next-run"  # the subfolder of a run that is to replace the folder's own
_MOVING = "pvae-finished-run"  # the same, while its files move up


class RunFolder:
    """The checkpoint is written first and the other files follow from it, so a killed run can resume.

    A run that overwrites another is written in a subfolder, and takes the other's place when it has finished.
    """

    def __init__(self, home: Path, *, resume: bool = False, overwrite: bool = False) -> None:
        self.home, self._resume, self._overwrite = home, resume, overwrite
        taken = any(os.path.lexists(home / name) for name in (*_run_files(), _MOVING, NEXT_RUN))
        replaces = (overwrite and taken) or (resume and os.path.lexists(home / NEXT_RUN / CHECKPOINT))
        self.path = home / NEXT_RUN if replaces else home
        self.checkpoint = self.path / CHECKPOINT
        self._holds_older_run = overwrite
        self.sources: Sequence[Path] | None = None  # recorded with the next checkpoint
        self.reading: dict[str, Any] = {}  # the options that the sources were read with
        self.dev: dict[str, Any] = {}  # where the dev data is, as `run_record` reads it

    @property
    def has_model(self) -> bool:
        return (self.path / model_folder.WEIGHTS).exists()

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Fails now, not after training, if the folder is taken or cannot be written."""
        lock = FileLock(self.home / LOCK)
        with self._writing():
            self.home.mkdir(parents=True, exist_ok=True)
            try:
                lock.acquire(blocking=False)
            except Timeout:
                raise InputError(
                    f"Another run is training in {self.home}. Wait for it, or choose another folder."
                ) from None
        try:
            with self._writing():
                self._move_up()
            if not self._overwrite and not (self._resume and self.checkpoint.exists()):
                self._refuse_to_replace()
            with self._writing():
                remove_unfinished(self.path)
                with self._staged("probe", b"?") as probe:
                    probe.unlink()
            yield
        finally:
            with suppress(OSError):  # unless it is empty
                (self.home / NEXT_RUN).rmdir()
            lock.release()

    def finish(self) -> None:
        """Puts this run in the place of the one that it overwrites."""
        if self.path == self.home:
            return
        with self._writing():
            for name in _run_files():
                if not (self.path / name).exists():
                    (self.home / name).unlink(missing_ok=True)
            self.path.rename(self.home / _MOVING)
            self._move_up()
        self.path = self.home

    def record_checkpoint(self, content: bytes) -> None:
        """An unfinished overwriting run stays until this one has something to put in its place."""
        with self._writing():
            with self._staged(CHECKPOINT, content):
                if self._holds_older_run:
                    self._remove_older_run()
            sync(self.path)
        if self.sources is not None:
            self.record_sources(self.sources)
            self.sources = None

    def record_model(self, model: PolarizedVAE) -> None:
        with self._writing():
            if (card := self.path / model_folder.CARD).is_file():
                # The user is asked to edit it. A verdict in it is of the weights that are replaced.
                model._card = with_verdict(card.read_bytes(), "")
        model.save_pretrained(self.path, overwrite=True)
        with self._writing():
            for path in (*(self.path / name for name in model_folder.every_file()), self.path):
                if path.exists():
                    sync(path)

    def record_metrics(self, history: list[dict[str, Any]]) -> None:
        self._replace(METRICS, "".join(json.dumps(row) + "\n" for row in history))

    def record_sources(self, files: Sequence[Path]) -> None:
        self._replace(SOURCES, json.dumps({"data": aliases(files), "reading": self.reading, **self.dev}))

    def record_card(self, content: bytes) -> None:
        with self._writing(), self._staged(model_folder.CARD, content):
            pass

    def _refuse_to_replace(self) -> None:
        hint = "pass --overwrite to replace it"
        if self.checkpoint.exists():
            hint += " or --resume to go on with it"
        elif self._resume:
            hint += f": it has no {CHECKPOINT} to resume from"
        model_folder.refuse_to_replace(self.path, (*_run_files(), NEXT_RUN), hint)

    def _remove_older_run(self) -> None:
        for name in _run_files():
            if name != CHECKPOINT:
                (self.path / name).unlink(missing_ok=True)
        self._holds_older_run = False

    def _move_up(self) -> None:
        """If a kill interrupts this, the next run in the folder completes it."""
        if (finished := self.home / _MOVING).is_dir():
            for file in finished.iterdir():
                file.replace(self.home / file.name)
            finished.rmdir()
            sync(self.home)

    def _replace(self, name: str, text: str) -> None:
        with self._writing(), self._staged(name, text.encode()):
            pass

    @contextmanager
    def _staged(self, name: str, content: bytes) -> Iterator[Path]:
        """The file is on the disk when the block starts, and takes its place when the block ends."""
        with staged_in(self.path) as staging:
            (file := staging / name).write_bytes(content)
            sync(file)
            yield file

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            hint = "Fix that, or choose another folder."
            if os.path.isfile(self.checkpoint) and not self._holds_older_run:  # noqa: PTH113 (never raises)
                hint = "The last checkpoint is whole: fix that, and go on with --resume."
            raise InputError(f"Cannot write to {self.path}: {error.strerror}. {hint}") from None


def _run_files() -> tuple[str, ...]:
    return (*model_folder.every_file(), CHECKPOINT, METRICS, SOURCES)
