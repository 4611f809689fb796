"""Pillow images as arrays of pixels. Pillow is imported only when one is given."""

from typing import Any

import numpy as np

SEVERAL_FRAMES = "has several frames or pages. Save the one to read as an image of its own."


def is_image(value: object) -> bool:
    return hasattr(value, "getbands")


def has_several_frames(value: object) -> bool:
    """A phone's MPO file is one photograph: its other frames are previews or depth maps."""
    return getattr(value, "is_animated", False) and getattr(value, "format", None) != "MPO"


def as_array(value: Any) -> np.ndarray:
    """As `np.asarray`, but a Pillow image is upright, and grey or RGB with any transparency as alpha."""
    if not is_image(value):
        return np.asarray(value)
    image = _upright(value)
    key = image.info.get("transparency")
    if image.mode == "F" or image.mode.startswith("I"):  # `convert` would clip these at 255
        pixels = np.asarray(image)
        if image.mode.startswith("I;16") or value.format in ("PNG", "PPM"):
            pixels = pixels.astype(np.uint16)
        return pixels if key is None else np.dstack([pixels, (pixels != key) * np.uint16(65_535)])
    if isinstance(key, tuple) and max(key) > 255:  # Pillow keeps the high byte of pixels, but not of this
        image.info["transparency"] = tuple(channel >> 8 for channel in key)
    grey = image.mode in ("1", "L", "LA", "La")
    return np.asarray(image.convert(("L" if grey else "RGB") + "A" * image.has_transparency_data))


def _upright(image: Any) -> Any:
    """A copy."""
    from PIL import ImageOps

    # Given a name, Pillow maps the file into memory, and so scrambles a grey TIFF that lies on its side.
    name, image.filename = getattr(image, "filename", ""), ""
    try:
        return ImageOps.exif_transpose(image)
    finally:
        image.filename = name
