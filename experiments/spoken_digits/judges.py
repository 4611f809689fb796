"""Support vector machines on cepstra, computed with SciPy and none of the product's code."""

from pathlib import Path

import numpy as np
from scipy import fft, signal
from scipy.io import wavfile
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import SVC

from experiments.swaps import Judges, Table

_WINDOW, _HOP, _BANDS, _PARTS = 200, 80, 26, 10  # 25 ms and 10 ms at 8 kHz; a clip's equal parts
_CEPSTRA = {"digit": 13, "speaker": 20}


def decibels(path: Path) -> np.ndarray:
    """[parts, bands]: mean level in each tenth of the clip, in bands that are equally wide in mels."""
    rate, samples = wavfile.read(path)
    hertz, _, power = signal.spectrogram(samples / 32_768, rate, "hamming", _WINDOW, _WINDOW - _HOP, 512)
    mels = np.log1p(hertz / 700)
    bands = np.minimum(mels / mels[-1] * _BANDS, _BANDS - 1).astype(int)
    levels = 10 * np.log10([power[bands == band].mean(0) + 1e-14 for band in range(_BANDS)])
    return levels.T.repeat(_PARTS, axis=0).reshape(_PARTS, -1, _BANDS).mean(1)


def _cepstra(levels: np.ndarray, count: int) -> np.ndarray:
    return fft.dct(levels, norm="ortho")[..., :count].reshape(len(levels), -1)


def fit_judges(training: Table) -> Judges:
    classifiers = {
        name: make_pipeline(
            FunctionTransformer(_cepstra, kw_args={"count": count}), StandardScaler(), SVC(C=10)
        )
        for name, count in _CEPSTRA.items()
    }
    return Judges(training, decibels, classifiers)
