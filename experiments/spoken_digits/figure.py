"""Spectrograms of swaps, beside real recordings of the same digit by the same speaker."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from scipy import signal

from experiments.swaps import Table
from polarized_vae import PolarizedVAE

_SECONDS, _DECIBELS = 0.7, 70  # shown


def draw_swaps(model: PolarizedVAE, table: Table, file: Path) -> None:
    """Each speaker lends a voice to the next one's digit. The first take is used, whatever comes of it."""
    digits, speakers = table.labels["digit"], table.labels["speaker"]
    names = sorted(set(speakers))

    def clip(digit: int, speaker: str) -> np.ndarray:
        return model.read(table.paths[np.argmax((digits == str(digit)) & (speakers == speaker))])

    figure = Figure((11, 6), layout="constrained")
    columns = figure.subplots(4, len(names), sharex=True, sharey=True).T
    for number, (axes, speaker) in enumerate(zip(columns, names, strict=True)):
        digit, other = number + 4, names[number - 1]
        source, exemplar = clip(digit, other), clip(digit - 3, speaker)
        shown = {
            f"source: {digit}, {other}": source,
            f"exemplar: {digit - 3}, {speaker}": exemplar,
            "output": model.transfer(source, speaker=exemplar)[0],
            f"real: {digit}, {speaker}": clip(digit, speaker),
        }
        for axis, (title, samples) in zip(axes, shown.items(), strict=True):
            hertz, times, power = signal.spectrogram(samples, model.sample_rate, "hann", 256, 224)
            levels = 10 * np.log10(power / power.max() + 1e-12)
            axis.pcolormesh(times, hertz / 1000, levels, vmin=-_DECIBELS, vmax=0, cmap="magma")
            axis.set(xlim=(0, _SECONDS), facecolor="black")
            axis.set_title(title, fontsize=9)
    figure.supxlabel("seconds", fontsize=9)
    figure.supylabel("kHz", fontsize=9)
    figure.savefig(file, dpi=80)
