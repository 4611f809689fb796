"""Examples that are not text: their names, and which medium each is."""

import hashlib
import os
import re
from pathlib import Path

import numpy as np

from polarized_vae.data.number_rows import is_row

_SUFFIXES = {
    "images": ".png .jpg .jpeg .bmp .gif .webp .tif .tiff .pgm .ppm",
    "audio": ".wav .flac .ogg .mp3 .aif .aiff",
    "vectors": ".npy .parquet",
}
_MEDIA = {suffix: medium for medium, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_SUFFIX = re.compile(r"(\.\w+)(?:#\d+)?$")
KNOWN_FILES = "; ".join(f"{medium}: {suffixes}" for medium, suffixes in _SUFFIXES.items())


def medium_of(name: str) -> str | None:
    """The medium of a file, or of a row `FILE#ROW`, by its suffix."""
    if is_row(name):
        return "table"
    suffix = _SUFFIX.search(name[-32:])
    return _MEDIA.get(suffix[1].lower()) if suffix else None


def resolved(name: str, folder: Path) -> str:
    """One name for a file, whichever table lists it. Links are kept, as their targets may lack the suffix."""
    if is_row(name):
        return name
    return name and os.path.normpath(folder.absolute() / name.replace("\\", "/"))


def array_name(array: np.ndarray) -> str:
    """Named by content, so that an array in both the training and the dev data is seen to be one example."""
    digest = hashlib.blake2b(f"{array.shape}{array.dtype}".encode() + array.tobytes(), digest_size=8)
    return f"array:{digest.hexdigest()}"
