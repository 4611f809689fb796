"""Sound files and arrays, as mono samples."""

import io
import re
from typing import Any, NamedTuple

import numpy as np

from polarized_vae.arrays.sources import Opened, Unreadable, require_finite
from polarized_vae.support.extras import needing

MAX_CHANNELS = 8
RATES = range(1000, 384_001)  # of a file, in Hz
_LOUDEST = 16  # times full scale: float files may pass 1, but not by this much
_OPPOSITE = -0.5  # a correlation
_UNKNOWN_SIZE = 0x7F00_0000  # bytes: a program that writes to a pipe promises at least this


class Clip(NamedTuple):
    samples: np.ndarray  # [samples], full scale being 1
    rate: int
    channels: int  # that were mixed


def read_clip(source: Opened, max_seconds: float, array_rate: int | None) -> Clip:
    """Refuses a clip of over `max_seconds`. An array is taken to be at `array_rate`."""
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
    _require_short(len(samples), rate, max_seconds)
    kept = require_finite(samples) / full_scale
    if np.abs(kept).max() > _LOUDEST:
        raise Unreadable("is far louder than full scale. Give floats from -1 to 1, or int16.")
    return Clip(_mono(kept.reshape(len(kept), -1)), rate, kept[0].size)


def _mono(channels: np.ndarray) -> np.ndarray:
    """A channel in opposite phase to the loudest is turned over, or the two would cancel."""
    centred = channels - channels.mean(0)
    norms = np.linalg.norm(centred, axis=0)
    opposite = centred[:, norms.argmax()] @ centred < _OPPOSITE * norms * norms.max()
    return np.where(opposite, -channels, channels).mean(1)


def _require_short(samples: int, rate: int, max_seconds: float) -> None:
    if samples > round(max_seconds * rate):
        raise Unreadable(
            f"lasts {samples / rate:.2f} s, and the limit is {max_seconds:g} s. Split it, or train with "
            "a higher --set audio.max_seconds=N, up to 30."
        )


def _is_cut_short(file: Any, samples_read: int) -> bool:
    """libsndfile reads what is left of such a file, and only notes the loss in its log."""
    sizes = re.findall(r"^ *(?:data|SSND) : (\d+) \(should be (\d+)\)", file.extra_info, re.MULTILINE)
    return (
        any(int(found) + 1 < int(promised) < _UNKNOWN_SIZE for promised, found in sizes)
        or "ended unexpectedly" in file.extra_info
        or samples_read < 0.9 * file.frames  # an MP3's length may be an estimate
    )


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
            _require_short(file.frames, file.samplerate, max_seconds)
            samples, rate = file.read(file.frames, "float32"), file.samplerate
            if _is_cut_short(file, len(samples)):
                raise Unreadable("is cut short: it ends before its header says. Copy or record it again.")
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
