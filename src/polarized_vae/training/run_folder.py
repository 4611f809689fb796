"""The folder that a run writes: the best model so far, its metrics, and a checkpoint."""

import json
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from polarized_vae.errors import InputError
from polarized_vae.model import PolarizedVAE
from polarized_vae.model import folder as model_folder

CHECKPOINT, METRICS, SOURCES = "checkpoint.safetensors", "metrics.jsonl", "run.json"
_DRAFT = ".writing-"  # the model's drafts begin so too


class RunFolder:
    """The checkpoint is written first, and the rest follows from it: so a kill at any point can be mended."""

    def __init__(self, path: Path, *, temporary: bool = False) -> None:
        self.path, self.checkpoint, self.temporary = path, path / CHECKPOINT, temporary
        self._holds_older_run = False
        self._sources: Sequence[Path] | None = None

    @property
    def has_model(self) -> bool:
        return (self.path / model_folder.WEIGHTS).exists()

    @contextmanager
    def claimed(self, *, resume: bool, overwrite: bool) -> Iterator[None]:
        """Fails now, not after training, if the folder is taken or cannot be written."""
        lock = FileLock(self.path / ".lock")
        with self._writing():
            self.path.mkdir(parents=True, exist_ok=True)
            try:
                lock.acquire(blocking=False)
            except Timeout:
                raise InputError(
                    f"Another run is training in {self.path}. Wait for it, or choose another folder."
                ) from None
        try:
            if not overwrite and not (resume and self.checkpoint.exists()):
                self._refuse_to_replace(resume)
            self._holds_older_run = overwrite
            with self._writing():
                self._remove_drafts()
                with self._draft("probe", b"?"):
                    pass
            yield
        finally:
            lock.release()

    def record_checkpoint(self, content: bytes) -> None:
        """A run that is being overwritten stays whole until this one has something to put in its place."""
        with self._writing(), self._draft(CHECKPOINT, content) as draft:
            if self._holds_older_run:
                self._remove_older_run()
            draft.replace(self.checkpoint)
            _sync(self.path)

    def record_model(self, model: PolarizedVAE) -> None:
        model.save_pretrained(self.path, overwrite=True)
        with self._writing():
            for path in (*(self.path / name for name in model_folder.FILES), self.path):
                if path.exists():
                    _sync(path)

    def record_metrics(self, history: list[dict[str, Any]]) -> None:
        self._replace(METRICS, "".join(json.dumps(row) + "\n" for row in history))

    def record_sources(self, files: Sequence[Path]) -> None:
        self._sources = files
        if not self._holds_older_run:
            self._replace(SOURCES, json.dumps({"data": [str(file.resolve()) for file in files]}, indent=2))

    def _refuse_to_replace(self, resume: bool) -> None:
        mend = "pass --overwrite to replace it"
        if self.checkpoint.exists():
            mend += " or --resume to go on with it"
        elif resume:
            mend += f": it has no {CHECKPOINT} to resume from"
        model_folder.refuse_to_replace(self.path, (*model_folder.FILES, CHECKPOINT, METRICS), mend)

    def _remove_drafts(self) -> None:
        for draft in self.path.glob(f"{_DRAFT}*"):
            if draft.is_dir():
                shutil.rmtree(draft)
            else:
                draft.unlink()

    def _remove_older_run(self) -> None:
        for name in (*model_folder.FILES, METRICS, SOURCES):
            (self.path / name).unlink(missing_ok=True)
        self._holds_older_run = False
        if self._sources is not None:
            self.record_sources(self._sources)

    def _replace(self, name: str, text: str) -> None:
        with self._writing(), self._draft(name, text.encode()) as draft:
            draft.replace(self.path / name)

    @contextmanager
    def _draft(self, name: str, content: bytes) -> Iterator[Path]:
        draft = self.path / f"{_DRAFT}{name}"
        try:
            draft.write_bytes(content)
            _sync(draft)
            yield draft
        finally:
            draft.unlink(missing_ok=True)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            mend = "Mend that, or choose another folder."
            if os.path.isfile(self.checkpoint) and not self._holds_older_run:  # noqa: PTH113 (never raises)
                mend = "The last checkpoint is whole: mend that, and go on with --resume."
            raise InputError(f"Cannot write to {self.path}: {error.strerror}. {mend}") from None


def _sync(path: Path) -> None:
    """Waits until a file's bytes, or a folder's names, are on the disk."""
    if os.name == "nt" and path.is_dir():  # Windows cannot open a folder
        return
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def training_files(folder: str | Path) -> list[Path]:
    """The data files that a run was trained on. Empty for a folder that does not say."""
    try:
        return [Path(file) for file in json.loads((Path(folder) / SOURCES).read_bytes())["data"]]
    except (OSError, ValueError, KeyError):
        return []
