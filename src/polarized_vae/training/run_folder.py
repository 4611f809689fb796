"""The folder that a run writes: the best model so far, its metrics, and a checkpoint."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from polarized_vae.errors import InputError
from polarized_vae.model import folder as model_folder

CHECKPOINT, METRICS, SOURCES = "checkpoint.safetensors", "metrics.jsonl", "run.json"


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path, self.checkpoint = path, path / CHECKPOINT

    @contextmanager
    def claimed(self, *, resume: bool, overwrite: bool) -> Iterator[None]:
        """Fails now, not after training, if the folder is taken or cannot be written."""
        if not overwrite and not (resume and self.checkpoint.exists()):
            mend = (
                "pass --overwrite to replace it" + " or --resume to go on with it" * self.checkpoint.exists()
            )
            model_folder.refuse_to_replace(self.path, (*model_folder.FILES, CHECKPOINT, METRICS), mend)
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
            yield
        finally:
            lock.release()

    def record(self, checkpoint: bytes, history: list[dict[str, Any]]) -> None:
        self._replace(CHECKPOINT, checkpoint)
        self._replace(METRICS, "".join(json.dumps(row) + "\n" for row in history).encode())

    def record_sources(self, files: Sequence[Path]) -> None:
        self._replace(
            SOURCES, json.dumps({"data": [str(file.resolve()) for file in files]}, indent=2).encode()
        )

    def _replace(self, name: str, content: bytes) -> None:
        draft = self.path / f".{name}.writing"
        with self._writing():
            try:
                draft.write_bytes(content)
                draft.replace(self.path / name)
            finally:
                draft.unlink(missing_ok=True)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(
                f"Cannot write to {self.path}: {error.strerror}. Mend that, or choose another folder."
            ) from None


def training_files(folder: str | Path) -> list[Path]:
    """The data files that a run was trained on. Empty for a folder that does not say."""
    try:
        return [Path(file) for file in json.loads((Path(folder) / SOURCES).read_bytes())["data"]]
    except (OSError, ValueError, KeyError):
        return []
