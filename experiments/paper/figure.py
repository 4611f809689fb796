"""Figure 2: reconstruction against the quality of samples, as the KL weight changes."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from experiments.paper.rows import KL_WEIGHTS, figure_row


def trade_off(results: dict[str, Any], model: str) -> np.ndarray:
    """[KL weights, 2]: reconstruction BLEU and forward perplexity. KeyError names a row that lacks them."""
    points = []
    for name in (figure_row(model, weight) for weight in KL_WEIGHTS):
        scores = results[name]["model"]
        if "forward_perplexity" not in scores:
            raise KeyError(name)
        points.append((scores["reconstruction_bleu"], scores["forward_perplexity"]["samples"]))
    return np.array(points)


def draw_figure_2(results: dict[str, Any], path: Path) -> None:
    figure = Figure(figsize=(6, 4), layout="constrained")
    axes = figure.subplots()
    for model, marker in {"standard": "s", "polarized": "o"}.items():
        try:
            points = trade_off(results, model)
        except KeyError:
            continue
        (line,) = axes.plot(*points.T, marker=marker, label=model)
        for weight, point in zip(KL_WEIGHTS, points, strict=True):
            axes.annotate(
                f"{weight:g}", point, xytext=(6, -10), textcoords="offset points", color=line.get_color()
            )
        axes.legend(title="labels give the KL weight")
    axes.set(xlabel="reconstruction BLEU (higher is better)", ylabel="forward perplexity (lower is better)")
    axes.margins(0.12)
    axes.grid(alpha=0.3)
    figure.savefig(path, dpi=110)
