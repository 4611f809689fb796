"""The experiment's README and its plot, written from the results' JSON."""

from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import MultipleLocator, PercentFormatter

from experiments.results import read_results, template

HERE = Path(__file__).parent
RESULTS, PAGE = HERE / "results", HERE / "README.md"


def render() -> str:
    return template(HERE / "page.md.jinja").render(read_results(RESULTS))


def write_page() -> None:
    PAGE.write_text(render(), encoding="utf-8")
    _draw_thresholds(read_results(RESULTS), HERE / "thresholds.png")


def _draw_thresholds(results: dict[str, Any], path: Path) -> None:
    figure, default = Figure(figsize=(6, 4), layout="constrained"), results["everyday"]["threshold"]
    axes = figure.subplots()
    for name, style in {"everyday": "-", "dev": ":"}.items():
        points = {own["threshold"]: (own["wrong"], own["usable"]) for own in results[name]["curve"]}
        label = name.replace("everyday", "test")
        (line,) = axes.plot(*zip(*points.values(), strict=True), style, label=label)
        axes.plot(*points[default], "o", color=line.get_color())
        for least in (0.0, 0.5, 0.9) if name == "everyday" else ():
            axes.annotate(f"{least:g}", points[least], xytext=(4, -12), textcoords="offset points")
    axes.plot(0.05, 0.7, "k*", label="target")
    axes.legend(title=f"numbers are thresholds; a dot is the default, {default:g}", loc="lower right")
    axes.set(xlabel="wrong, and shown as a rewrite", ylabel="usable", ylim=(0, 1))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.xaxis.set_major_locator(MultipleLocator(0.05))
    axes.grid(alpha=0.3)
    figure.savefig(path, dpi=110)
