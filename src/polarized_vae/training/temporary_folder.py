"""Where a run is written when the user names no folder."""

import logging
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from polarized_vae.training.run_folder import CHECKPOINT

logger = logging.getLogger(__name__)


@contextmanager
def temporary_folder(*, keep_unfinished: bool) -> Iterator[Path]:
    """With `keep_unfinished`, a run that stops after its first checkpoint is left there, and named."""
    path, stopped = Path(tempfile.mkdtemp(prefix="pvae-run-")), True
    try:
        yield path
        stopped = False
    finally:
        if stopped and keep_unfinished and (path / CHECKPOINT).exists():
            logger.warning("The unfinished run is kept. To go on, pass out=%r and resume=True.", str(path))
        else:
            shutil.rmtree(path, ignore_errors=True)
