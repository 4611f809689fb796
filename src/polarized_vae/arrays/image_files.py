"""Image files and arrays, as upright Pillow images with 8 bits to a channel."""

import warnings

import numpy as np

from polarized_vae.arrays.sources import Opened, Unreadable, require_finite
from polarized_vae.support.extras import needing
from polarized_vae.support.pixels import SEVERAL_FRAMES, as_array, has_several_frames

with needing("media"):
    from PIL import Image

MAX_PIXELS = 64_000_000
# Named, since Pillow hands some other formats to outside programs. JPEG covers phones' MPO too.
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "PPM")


def open_image(source: Opened) -> Image.Image:
    """In the mode L, LA, RGB or RGBA."""
    if isinstance(source, np.ndarray):
        return _from_array(source)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)  # MAX_PIXELS is lower
            with Image.open(source, formats=_FORMATS) as file:
                _require_size(*file.size)
                if has_several_frames(file):
                    raise Unreadable(SEVERAL_FRAMES)
                return _from_array(as_array(file))
    except Image.DecompressionBombError:
        raise _too_large() from None
    except Unreadable:
        raise
    except Exception:  # Pillow's readers raise SyntaxError, EOFError, struct.error and more
        raise Unreadable(
            f"cannot be read as an image. Give a whole file in one of: {', '.join(_FORMATS)}."
        ) from None


def _from_array(array: np.ndarray) -> Image.Image:
    if array.ndim != 2 and (array.ndim != 3 or array.shape[2] > 4):
        raise Unreadable(
            f"has the shape {array.shape}. Give [height, width], or [height, width, 1 to 4 channels]."
        )
    _require_size(*array.shape[:2])
    white = {"f": 1, "b": 1}.get(array.dtype.kind, 65_535 if array.dtype == np.uint16 else 255)
    if require_finite(array).min() < 0 or array.max() > white:
        raise Unreadable(
            f"has values from {array.min():g} to {array.max():g}. Scale integers to 0-255, and floats to 0-1."
        )
    pixels = array if array.dtype == np.uint8 else (array * np.float32(255 / white)).round().astype(np.uint8)
    return Image.fromarray(pixels[..., 0] if pixels.shape[2:] == (1,) else pixels)


def _require_size(one: int, other: int) -> None:
    if one * other > MAX_PIXELS:
        raise _too_large()


def _too_large() -> Unreadable:
    return Unreadable(f"has more than the limit of {MAX_PIXELS:,} pixels. Shrink it first.")
