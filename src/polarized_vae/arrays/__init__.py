"""Vectors, images and audio: files to arrays of one shape and back, and an encoder and a decoder."""

from polarized_vae.arrays.audio import AudioCodec
from polarized_vae.arrays.codec import ArrayCodec
from polarized_vae.arrays.images import ImageCodec
from polarized_vae.arrays.stack import Stack
from polarized_vae.arrays.tables import TableCodec
from polarized_vae.arrays.vectors import VectorCodec

CODECS: dict[str, type[ArrayCodec]] = {
    "vectors": VectorCodec,
    "table": TableCodec,
    "images": ImageCodec,
    "audio": AudioCodec,
}

__all__ = ["CODECS", "ArrayCodec", "Stack"]
