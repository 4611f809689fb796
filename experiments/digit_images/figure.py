"""The swap grid: one panel for each subspace, with sources down the side and exemplars along the top."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from experiments.digit_images.data import COLOURS, ROTATIONS
from experiments.swaps import Table
from polarized_vae import PolarizedVAE

_SHOWN, _GAP = 5, 3


def draw_swaps(model: PolarizedVAE, table: Table, file: Path) -> None:
    """Each digit is shown by its first image with a set rotation and colour, whatever comes of it."""
    images = []
    for digit in range(2 * _SHOWN):
        wanted = {"digit": digit, "rotation": ROTATIONS[digit % 5], "colour": list(COLOURS)[digit % 6]}
        matches = np.sum([table.labels[name] == str(value) for name, value in wanted.items()], axis=0)
        images.append(model.read(table.paths[np.argmax(matches * (table.labels["digit"] == str(digit)))]))
    sources, exemplars = images[:_SHOWN], images[_SHOWN:]
    figure = Figure((11, 4.1), layout="constrained")
    for axis, name in zip(figure.subplots(1, len(table.labels)), table.labels, strict=True):
        rows = [[source, *model.transfer([source] * _SHOWN, **{name: exemplars})] for source in sources]
        grid = np.vstack([np.hstack(row) for row in [[np.full_like(images[0], 255), *exemplars], *rows]])
        for direction in (0, 1):
            grid = np.insert(grid, [len(images[0])] * _GAP, 255, direction)
        axis.imshow(grid, interpolation="nearest")
        axis.set_title(f"{name} from the top row, the rest from the left", fontsize=10)
        axis.set_axis_off()
    figure.savefig(file, dpi=90)
