"""Images, brought to one size and one set of channels. Pillow is imported only when one is handled."""

import io
from collections.abc import Sequence
from typing import Literal

import numpy as np

from polarized_vae.arrays.codec import ArrayCodec, Layout, read_each
from polarized_vae.arrays.sources import Example, Opened
from polarized_vae.config import Config, Side

_MODES = {"L": "grey", "LA": "grey with transparency", "RGB": "colour", "RGBA": "colour with transparency"}


class ImageLayout(Layout):
    width: Side
    height: Side
    mode: Literal["L", "LA", "RGB", "RGBA"]


class ImageCodec(ArrayCodec[ImageLayout]):
    """Outputs are uint8: [height, width] if grey, and otherwise [height, width, channels]."""

    suffix, layout_type = ".png", ImageLayout

    @property
    def shape(self) -> tuple[int, ...]:
        return len(self.layout.mode), self.layout.height, self.layout.width

    def describe(self) -> str:
        return f"images of {self.layout.width}×{self.layout.height} pixels in {_MODES[self.layout.mode]}"

    @staticmethod
    def is_one(array: np.ndarray) -> bool:
        return array.ndim < 3 or (array.ndim == 3 and array.shape[2] <= 4)

    def to_bytes(self, output: np.ndarray) -> bytes:
        from polarized_vae.arrays.image_files import open_image

        open_image(output).save(file := io.BytesIO(), "PNG")
        return file.getvalue()

    @classmethod
    def _lay_out(cls, examples: Sequence[Example], config: Config) -> ImageLayout:
        """The median size, within the limit, and the channels that any of the images uses."""
        from polarized_vae.arrays.image_files import open_image

        def survey(source: Opened, name: str) -> tuple[int, int, bool, bool]:
            image = open_image(source)
            return *image.size, *_uses(np.asarray(image))

        found = np.array([row for _, row in read_each(examples, survey)])
        size, (colour, alpha) = np.median(found[:, :2], axis=0), map(bool, found[:, 2:].max(0))
        width, height = (size * min(1, config.images.max_side / size.max())).round().clip(1).tolist()
        mode = ("RGB" if colour else "L") + "A" * alpha
        return ImageLayout.parse({"width": width, "height": height, "mode": mode})

    def _conform(self, source: Opened, name: str) -> np.ndarray:
        from polarized_vae.arrays.image_files import Image, open_image

        image, mode, size = open_image(source), self.layout.mode, (self.layout.width, self.layout.height)
        if image.size != size:
            self._say_once(
                "size",
                f"Images are resized to {size[0]}×{size[1]} pixels, such as {name}, which has "
                f"{image.width}×{image.height}. The training data and images.max_side set that size.",
            )
            image = image.resize(size, Image.Resampling.LANCZOS, reducing_gap=3)
        colour, alpha = _uses(np.asarray(image))
        if colour and "RGB" not in mode:
            self._say_once("colour", f"This model knows no colour, so images such as {name} are made grey.")
        if alpha and "A" not in mode:
            self._say_once(
                "alpha", f"This model knows no transparency, so images such as {name} lie on white."
            )
            image = Image.alpha_composite(Image.new("RGBA", size, "white"), image.convert("RGBA"))
        return np.array(image.convert(mode))

    def _features(self, array: np.ndarray) -> np.ndarray:
        pixels = np.atleast_3d(array).transpose(2, 0, 1) / 255
        if "A" in self.layout.mode:
            pixels[:-1] *= pixels[-1]  # so that the colour of an unseen pixel does not count
        return pixels

    def _output(self, features: np.ndarray) -> np.ndarray:
        pixels = features.clip(0, 1)
        if "A" in self.layout.mode:
            pixels[:-1] = (pixels[:-1] / np.maximum(pixels[-1], 1 / 255)).clip(0, 1)
        image = (255 * pixels).round().astype(np.uint8)
        return image[0] if len(image) == 1 else np.ascontiguousarray(image.transpose(1, 2, 0))


def _uses(pixels: np.ndarray) -> tuple[bool, bool]:
    """Whether any of an image's pixels is coloured, and whether any is transparent."""
    pixels = np.atleast_3d(pixels)
    channels = pixels.shape[2]
    colour = channels > 2 and any((pixels[..., 0] != pixels[..., other]).any() for other in (1, 2))
    return bool(colour), channels % 2 == 0 and bool(pixels[..., -1].min() < 255)
