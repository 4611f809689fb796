"""Support vector machines on pixels."""

from pathlib import Path

import numpy as np
from PIL import Image
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import SVC

from experiments.commands import SEED
from experiments.swaps import Judges, Table

_COMPONENTS = 40


def pixels(path: Path) -> np.ndarray:
    with Image.open(path) as image:
        return np.asarray(image.convert("RGB"), np.float32)


def _brightness(images: np.ndarray) -> np.ndarray:
    return images.max(3).reshape(len(images), -1) / 255


def _hue(images: np.ndarray) -> np.ndarray:
    totals = images.sum((1, 2))
    return totals / totals.max(1, keepdims=True).clip(1)


def fit_judges(training: Table) -> Judges:
    by_shape = {
        name: make_pipeline(FunctionTransformer(_brightness), PCA(_COMPONENTS, random_state=SEED), SVC(C=10))
        for name in ("digit", "rotation")
    }
    return Judges(
        training, pixels, by_shape | {"colour": make_pipeline(FunctionTransformer(_hue), SVC(C=10))}
    )
