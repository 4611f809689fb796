"""Results as committed JSON, and the templates of the pages that show them."""

import json
from collections.abc import Collection
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

_HERE = Path(__file__).parent


def write_result(path: Path, result: dict[str, Any]) -> None:
    rounded = json.loads(json.dumps(result), parse_float=lambda number: _rounded(float(number)))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(rounded, indent=1) + "\n")


def _rounded(number: float) -> float:
    """To four decimals, but a small learning rate keeps its digits."""
    return round(number, 4 if abs(number) >= 0.001 else 8)


def read_results(folder: Path) -> dict[str, dict[str, Any]]:
    return {path.stem: json.loads(path.read_text()) for path in sorted(folder.glob("*.json"))}


def template(path: Path) -> Template:
    """Its filter `f` writes a number with so many decimals, and a missing one as a dash."""
    environment = Environment(
        loader=FileSystemLoader([path.parent, _HERE]),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["f"] = lambda number, decimals=2: "–" if number is None else f"{number:,.{decimals}f}"
    return environment.get_template(path.name)


def page_file(experiment: Path) -> Path:
    return experiment / "README.md"


def page(experiment: Path) -> str:
    """From the `page.md.jinja` and the `results` in the experiment's folder."""
    return template(experiment / "page.md.jinja").render(results=read_results(experiment / "results"))


def write_page(experiment: Path, runs: Collection[str]) -> None:
    """Once each of `runs` has its result."""
    if read_results(experiment / "results").keys() >= set(runs):
        page_file(experiment).write_text(page(experiment), encoding="utf-8")
