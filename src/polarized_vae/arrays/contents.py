"""What an example holds, whatever its file is called."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import numpy as np

from polarized_vae.arrays.sources import Opener, Unreadable
from polarized_vae.data import Corpus


def digests(
    names: Iterable[str], arrays: Mapping[str, np.ndarray], *, as_images: bool = False
) -> Iterator[str]:
    """A hash of each example's numbers or bytes, or of its pixels. One that cannot be read keeps its name."""
    opener = Opener()
    for name in names:
        try:
            source = opener(arrays.get(name, name))
            if as_images:
                from polarized_vae.arrays.image_files import open_image

                source = np.asarray(open_image(source).convert("RGBA"))
            if isinstance(source, Path):
                content = source.read_bytes()
            else:
                numbers = np.squeeze(np.asarray(source))
                exact = numbers if as_images else numbers.astype(float) + 0.0  # -0 becomes 0
                content = f"{numbers.shape}".encode() + exact.tobytes()
            yield hashlib.blake2b(content, digest_size=16).hexdigest()
        except (Unreadable, OSError):
            yield name


def with_copies(
    corpus: Corpus, held_out: list[str], arrays: Mapping[str, np.ndarray] | None = None
) -> list[str]:
    """`held_out`, and the examples of `corpus` that are one of them under another name."""
    if corpus.medium == "text" or not held_out:
        return held_out
    as_images = corpus.medium == "images"
    unwanted = set(digests(held_out, arrays or {}, as_images=as_images))
    own = digests(corpus.examples, corpus.arrays, as_images=as_images)
    return held_out + [name for name, digest in zip(corpus.examples, own, strict=True) if digest in unwanted]
