"""A picture of a subspace."""

from base64 import b64encode
from collections.abc import Sequence
from io import BytesIO

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from polarized_vae.text.words import split_words


def plot_subspace(codes: np.ndarray, sentences: Sequence[str]) -> str:
    """The codes [sentences, dim] on their two principal components, coloured by length, as a data URI."""
    points, shares = _two_components(codes)
    lengths = [len(split_words(sentence)) for sentence in sentences]
    figure = Figure(figsize=(5.2, 3.9), dpi=160, layout="constrained")  # no pyplot, so no display is needed
    axes = figure.subplots()
    dots = axes.scatter(points[:, 0], points[:, 1], c=lengths, s=12, alpha=0.8, linewidths=0, cmap="viridis")
    axes.set_xlabel(f"component 1 ({shares[0]:.0%} of variance)")
    axes.set_ylabel(f"component 2 ({shares[1]:.0%})")
    axes.spines[["top", "right"]].set_visible(False)
    figure.colorbar(dots, label="words", ticks=MaxNLocator(integer=True), aspect=30)
    image = BytesIO()
    figure.savefig(image, format="png", metadata={"Software": None})
    return f"data:image/png;base64,{b64encode(image.getvalue()).decode()}"


def _two_components(codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    centred = np.pad(codes - codes.mean(axis=0), ((0, 0), (0, 1)))  # so that one dimension still has two
    variances, directions = np.linalg.eigh(centred.T @ centred)
    largest = [-1, -2]
    return centred @ directions[:, largest], np.abs(variances[largest]) / max(variances.sum(), 1e-12)
