"""Sound files and arrays, as mono samples."""

import io
from typing import NamedTuple

import numpy as np

from polarized_vae.arrays.sources import Opened, Unreadable, require_finite
from polarized_vae.support.extras import needing

MAX_CHANNELS = 8
RATES = range(1000, 384_001)  # of a file, in Hz
_LOUDEST = 16  # times full scale: float files may pass 1, but not by this much


class Clip(NamedTuple):
    samples: np.ndarray  # [samples], full scale being 1
    rate: int
    channels: int  # that were mixed
    cut: bool


def read_clip(source: Opened, max_seconds: float, array_rate: int | None) -> Clip:
    """No more than `max_seconds` are read. An array is taken to be at `array_rate`."""
    if not isinstance(source, np.ndarray):
        samples, rate = _read_file(source, max_seconds)
    elif array_rate:
        samples, rate = source, array_rate
    else:
        raise Unreadable("does not say its sample rate. Set audio.rate, or give sound files.")
    if samples.ndim > 2 or samples[0].size > MAX_CHANNELS:
        raise Unreadable(
            f"has the shape {samples.shape}. Give [samples], or [samples, up to {MAX_CHANNELS} channels]."
        )
    full_scale = 32_768 if samples.dtype == np.int16 else 1
    kept = require_finite(samples[: round(max_seconds * rate)]) / full_scale
    if np.abs(kept).max() > _LOUDEST:
        raise Unreadable("is far louder than full scale. Give floats from -1 to 1, or int16.")
    return Clip(kept.reshape(len(kept), -1).mean(1), rate, kept[0].size, cut=len(samples) > len(kept))


def _read_file(source: Opened, max_seconds: float) -> tuple[np.ndarray, int]:
    with needing("media"):
        import soundfile
    try:
        with soundfile.SoundFile(source) as file:
            if file.samplerate not in RATES or file.channels > MAX_CHANNELS:
                raise Unreadable(
                    f"has {file.channels} channels at {file.samplerate:,} Hz. Convert it to at most "
                    f"{MAX_CHANNELS}, at {RATES[0]:,} to {RATES[-1]:,} Hz."
                )
            samples, rate = file.read(round(max_seconds * file.samplerate) + 1, "float32"), file.samplerate
    except (soundfile.SoundFileError, TypeError):  # TypeError: a .raw file, which has no header
        raise Unreadable("cannot be read as sound. Give a whole WAV, FLAC, Ogg or MP3 file.") from None
    if not len(samples):
        raise Unreadable("has no samples. Remove it, or record it again.")
    return samples, rate


def wav_bytes(samples: np.ndarray, rate: int) -> bytes:
    with needing("media"):
        import soundfile
    soundfile.write(file := io.BytesIO(), samples, rate, "PCM_16", format="WAV")
    return file.getvalue()
