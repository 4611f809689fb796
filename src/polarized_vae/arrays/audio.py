"""Clips of any length, as a log-mel spectrogram stretched to a fixed number of frames, and a duration.

Stretching lines up a quick and a slow take of the same sound, and spends nothing on padding.
"""

import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import Annotated

import numpy as np
import torch
from pydantic import Field

from polarized_vae.arrays.audio_files import MAX_CHANNELS, read_clip, wav_bytes
from polarized_vae.arrays.codec import ArrayCodec, Layout, read_each
from polarized_vae.arrays.sources import Example, Opened
from polarized_vae.arrays.spectrogram import HOP_SECONDS, Spectrogram
from polarized_vae.config import Bands, Config, SampleRate, Seconds

_LOWEST_RATE, _HIGHEST_RATE = 4000, 16_000  # that is chosen when the settings name none
_FEWEST_FRAMES = 8
_DURATION_WEIGHT = 0.1  # in the loss, beside the spectrogram's 1
_LEAST_DURATION_VARIANCE = 0.01  # training clips may all be equally long


class AudioLayout(Layout):
    rate: SampleRate
    bands: Bands
    frames: Annotated[int, Field(ge=1, le=4096)]
    max_seconds: Seconds


class AudioCodec(ArrayCodec[AudioLayout]):
    """Arrays, given and returned, are samples at `layout.rate`. The last channel holds the log duration."""

    suffix, layout_type = ".wav", AudioLayout

    def __init__(self, layout: AudioLayout) -> None:
        super().__init__(layout)
        self._spectrogram = Spectrogram(layout.rate, layout.bands)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.layout.bands + 1, self.layout.frames

    def describe(self) -> str:
        return f"mono clips of up to {self.layout.max_seconds:g} s at {self.layout.rate:,} Hz"

    @staticmethod
    def is_one(array: np.ndarray) -> bool:
        return array.ndim == 1 or (array.ndim == 2 and array.shape[1] <= MAX_CHANNELS)

    def to_bytes(self, output: np.ndarray) -> bytes:
        return wav_bytes(output, self.layout.rate)

    @classmethod
    def _lay_out(cls, examples: Sequence[Example], config: Config) -> AudioLayout:
        """The commonest rate, and frames enough for three clips in four."""
        audio = config.audio
        clips = read_each(examples, lambda source, _: read_clip(source, audio.max_seconds, audio.rate))
        rates, seconds = zip(*((clip.rate, len(clip.samples) / clip.rate) for _, clip in clips), strict=True)
        rate = audio.rate or min(max(Counter(rates).most_common(1)[0][0], _LOWEST_RATE), _HIGHEST_RATE)
        frames = _FEWEST_FRAMES * math.ceil(np.quantile(seconds, 0.75) / HOP_SECONDS / _FEWEST_FRAMES)
        return AudioLayout(rate=rate, bands=audio.bands, frames=frames, max_seconds=audio.max_seconds)

    def _conform(self, source: Opened, name: str) -> np.ndarray:
        rate, limit = self.layout.rate, self.layout.max_seconds
        clip = read_clip(source, limit, rate)
        if clip.channels > 1:
            self._say_once("channels", f"Clips with several channels, such as {name}, are mixed to mono.")
        samples = clip.samples
        if clip.rate != rate:
            from scipy.signal import resample_poly

            self._say_once(
                "rate", f"Clips are resampled to {rate:,} Hz, such as {name} from {clip.rate:,} Hz."
            )
            samples = resample_poly(
                samples, *Fraction(rate, clip.rate).limit_denominator(1000).as_integer_ratio()
            )
        return samples.astype(np.float32)

    def _features(self, array: np.ndarray) -> np.ndarray:
        log_mel = self._spectrogram.analyse(array)
        duration = np.full((1, self.layout.frames), np.log(log_mel.shape[1]))
        return np.concatenate([_stretched(log_mel, self.layout.frames), duration])

    def _output(self, features: np.ndarray) -> np.ndarray:
        longest = 1 + self.layout.max_seconds * self.layout.rate / self._spectrogram.hop
        frames = int(np.exp(features[-1].mean().clip(np.log(2), np.log(longest))).round())
        samples = self._spectrogram.synthesise(_stretched(features[:-1], frames))
        return samples / max(1, np.abs(samples).max())

    def _scale(self, variances: np.ndarray) -> np.ndarray:
        duration = max(variances[-1], _LEAST_DURATION_VARIANCE) / (_DURATION_WEIGHT * self.layout.bands)
        return np.append(super()._scale(variances[:-1]), np.sqrt(duration))


def _stretched(log_mel: np.ndarray, frames: int) -> np.ndarray:
    grid, size = torch.from_numpy(log_mel)[None, None], (len(log_mel), frames)
    return torch.nn.functional.interpolate(grid, size, mode="bilinear", antialias=True)[0, 0].numpy()
