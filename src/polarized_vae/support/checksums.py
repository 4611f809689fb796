"""Checksums for safetensors files. That format checks sizes and offsets, but not the numbers."""

import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np

CHECKSUM = "checksum"  # the key in a file's metadata


def checksum(tensors: Mapping[str, Any]) -> str:
    """The CRC-32 of the names and bytes of arrays, or of tensors on the CPU."""
    value = 0
    for name in sorted(tensors):
        value = zlib.crc32(np.ascontiguousarray(tensors[name]).data, zlib.crc32(name.encode(), value))
    return f"{value:08x}"


def verify(tensors: Mapping[str, Any], stored: str | None) -> None:
    """Raises `ValueError` if they differ from what was stored. The first release stored no checksum."""
    if stored is not None and stored != checksum(tensors):
        raise ValueError("The numbers do not match their checksum.")
