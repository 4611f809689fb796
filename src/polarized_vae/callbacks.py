"""Callbacks for `train`."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from polarized_vae.support.errors import InputError
from polarized_vae.support.extras import needing

__all__ = ["TensorBoard"]


class TensorBoard:
    """Writes each validation's metrics to `folder`. Refuses at once if the extra `tensorboard` is missing."""

    def __init__(self, folder: str | Path) -> None:
        with needing("tensorboard"):
            import tensorboard  # noqa: F401 (torch's own import error names no module)
        self._folder = Path(folder).expanduser()
        self._writer: Any = None

    def __call__(self, metrics: Mapping[str, Any], model: object) -> None:
        if self._writer is None:
            from torch.utils.tensorboard import SummaryWriter

            try:
                # TensorBoard then hides what an earlier run in the folder wrote from this step on.
                self._writer = SummaryWriter(str(self._folder), purge_step=metrics["step"])
            except OSError as error:
                raise InputError(
                    f"Cannot write TensorBoard's files to {self._folder}: {error.strerror}. "
                    "Choose another folder, and go on with --resume."
                ) from None
        for tag, value in _scalars(metrics):
            self._writer.add_scalar(tag, value, metrics["step"])
        self._writer.flush()

    def close(self) -> None:
        if self._writer is not None:
            self._writer.close()
            self._writer = None


def _scalars(metrics: Mapping[str, Any]) -> Iterator[tuple[str, float]]:
    yield from ((key, value) for key, value in metrics.items() if key not in ("step", "best", "subspaces"))
    for name, scores in metrics["subspaces"].items():
        yield from ((f"{name}/{key}", value) for key, value in scores.items())
