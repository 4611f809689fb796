"""README.md, written from the rows' JSON. No figure on it is typed in, apart from the published ones."""

import json
import statistics
from pathlib import Path
from typing import Any

from experiments.paper import published, rows
from experiments.paper.claims import Results, judge_claims
from experiments.paper.figure import draw_figure_2
from experiments.paper.scoring import GUARDED_PAIRS
from experiments.results import read_results, template
from polarized_vae.config import Config

HERE = Path(__file__).parent
FIGURE = "figure-2.png"


def _seeds(results: Results) -> dict[str, list[dict[str, Any]]]:
    """The runs of each row that has more than one, by seed."""
    runs = {
        row: [own for name, own in results.items() if name == rows.result_name(row, own.get("seed", 0))]
        for row in rows.ROWS
    }
    return {row: sorted(own, key=lambda run: run["seed"]) for row, own in runs.items() if len(own) > 1}


def render_page(results: Results) -> str:
    trials = json.loads((HERE / "search.json").read_text())
    return template(HERE / "page.md.jinja").render(
        results=results,
        rows=rows,
        published=published,
        claims=judge_claims(results),
        search=[trial | {"config": Config.parse(trial["config"])} for trial in trials],
        causes=json.loads((HERE / "causes.json").read_text()),
        figure=FIGURE,
        guarded_pairs=GUARDED_PAIRS,
        seeds=_seeds(results),
        statistics=statistics,
        zip=zip,
    )


def write_page(results_folder: Path, page: Path) -> None:
    results = read_results(results_folder)
    draw_figure_2(results, page.with_name(FIGURE))
    page.write_text(render_page(results), encoding="utf-8")
