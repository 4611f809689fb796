"""Waveforms to log-mel spectrograms, and back by fast Griffin-Lim (Perraudin et al. 2013)."""

import numpy as np
import torch
from torch import Tensor

HOP_SECONDS = 0.012
_HOPS_PER_WINDOW = 4  # 48 ms: long enough to tell a low voice's harmonics apart
_FLOOR = 1e-5  # 100 dB below full scale
_UNMIXING_STEPS, _PHASE_STEPS, _MOMENTUM = 20, 48, 0.99


class Spectrogram:
    def __init__(self, rate: int, bands: int) -> None:
        self.hop = round(HOP_SECONDS * rate)
        self._size = _HOPS_PER_WINDOW * self.hop
        window = torch.hann_window(self._size)
        self._window = window / window.sum()
        self._filters = torch.from_numpy(mel_filters(rate, self._size, bands)).float()

    def analyse(self, samples: np.ndarray) -> np.ndarray:
        """[bands, 1 + samples // hop]: the natural logarithm of each band's magnitude."""
        magnitudes = self._transform(torch.from_numpy(samples).float()).abs()
        return (self._filters @ magnitudes + _FLOOR).log().numpy()

    def synthesise(self, log_mel: np.ndarray) -> np.ndarray:
        """The same spectrogram always gives the same samples."""
        magnitudes = self._unmix((torch.from_numpy(log_mel).float().clamp(max=1).exp() - _FLOOR).clamp(min=0))
        turns = torch.rand(magnitudes.shape, generator=torch.Generator().manual_seed(0))
        spectrum = before = torch.polar(magnitudes, 2 * torch.pi * turns)
        for _ in range(_PHASE_STEPS):
            consistent = self._transform(self._invert(spectrum))
            spectrum, before = magnitudes * (consistent + _MOMENTUM * (consistent - before)).sgn(), consistent
        return self._invert(spectrum).numpy()

    def _unmix(self, mel: Tensor) -> Tensor:
        """Magnitudes [bins, frames] that give these bands, by Richardson-Lucy steps from a smooth guess."""
        spread = self._filters.T / self._filters.sum(0)[:, None].clamp(min=1e-12)
        magnitudes = spread @ mel
        for _ in range(_UNMIXING_STEPS):
            magnitudes *= spread @ (mel / (self._filters @ magnitudes).clamp(min=1e-12))
        return magnitudes

    def _transform(self, samples: Tensor) -> Tensor:
        return torch.stft(
            samples, self._size, self.hop, window=self._window, pad_mode="constant", return_complex=True
        )

    def _invert(self, spectrum: Tensor) -> Tensor:
        return torch.istft(spectrum, self._size, self.hop, window=self._window)


def mel_filters(rate: int, size: int, bands: int) -> np.ndarray:
    """[bands, bins]: triangles that each sum to 1, evenly spaced in mels, and never narrower than a bin."""
    edges = 700 * np.expm1(np.linspace(0, np.log1p(rate / 2 / 700), bands + 2))[:, None]
    offsets = np.fft.rfftfreq(size, 1 / rate) - edges[1:-1]
    widths = np.maximum(np.diff(edges, axis=0), rate / size)
    triangles = (1 - np.maximum(-offsets / widths[:-1], offsets / widths[1:])).clip(0)
    return triangles / triangles.sum(1, keepdims=True)
