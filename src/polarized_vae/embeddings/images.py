"""A vision model of the transformers library as a frozen encoder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from polarized_vae.arrays.codec import read_each
from polarized_vae.arrays.image_files import Image, open_image
from polarized_vae.arrays.sources import Example, Opened
from polarized_vae.support.devices import resolve_device
from polarized_vae.support.errors import InputError
from polarized_vae.support.progress import without_bars

_BATCH = 16


class ImageBackbone:
    probe = np.arange(32 * 32 * 3).reshape(32, 32, 3).astype(np.uint8)

    def __init__(self, folder: Path) -> None:
        import transformers
        from transformers.models.auto.image_processing_auto import AutoImageProcessor

        try:
            with without_bars(transformers):
                # Pillow's resizing, whether or not torchvision is installed, so that vectors are the same.
                self._processor = AutoImageProcessor.from_pretrained(
                    folder, trust_remote_code=False, backend="pil"
                )
                model, report = transformers.AutoModel.from_pretrained(
                    folder, trust_remote_code=False, use_safetensors=True, output_loading_info=True
                )
            if lacking := sorted(key for key in report["missing_keys"] if "pooler" not in key):
                raise ValueError(f"it has no weight {lacking[0]}")
        except (OSError, ValueError, ImportError) as error:
            cause = str(error).strip().partition("\n")[0].partition(". ")[0].rstrip(".")
            raise InputError(
                f"The backbone cannot be loaded as a model of images: {cause}. Give one such as "
                "facebook/dinov2-small, with safetensors weights and no code of its own."
            ) from None
        # A classifier's checkpoint has no pooler, and the one made in its place is random.
        self._pools = not report["missing_keys"]
        self._device = resolve_device()
        self._model = getattr(model, "vision_model", model).float().eval().to(self._device)

    @torch.no_grad()
    def __call__(self, examples: Sequence[Example]) -> list[np.ndarray | None]:
        """None for a blank."""
        vectors: list[Any] = [None] * len(examples)
        pixels = dict(read_each(examples, self._pixels))
        for shape in {own.shape for own in pixels.values()}:
            rows = [row for row, own in pixels.items() if own.shape == shape]
            for start in range(0, len(rows), _BATCH):
                batch = rows[start : start + _BATCH]
                output = self._model(pixel_values=torch.cat([pixels[row] for row in batch]).to(self._device))
                pooled = getattr(output, "pooler_output", None) if self._pools else None
                found = output.last_hidden_state[:, 0] if pooled is None else pooled
                for row, vector in zip(batch, found.flatten(1).cpu().numpy(), strict=True):
                    vectors[row] = vector
        return vectors

    def _pixels(self, source: Opened, name: str) -> torch.Tensor:
        image = open_image(source).convert("RGBA")
        on_white = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
        return self._processor(on_white.convert("RGB"), return_tensors="pt")["pixel_values"]
