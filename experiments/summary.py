"""`python -m experiments.summary` writes docs/results.md from every experiment's committed results."""

import json
from pathlib import Path

from experiments.results import read_results, template

HERE = Path(__file__).parent
PAGE = HERE.parent / "docs/results.md"


def render() -> str:
    """The template gets each experiment's results under the name of its folder."""
    return template(HERE / "summary.md.jinja").render(
        {folder.parent.name: read_results(folder) for folder in HERE.glob("*/results")},
        parser=json.loads((HERE / "parser/scores.json").read_text()),
        benchmarks=json.loads((HERE.parent / "benchmarks/results.json").read_text()),
    )


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")
