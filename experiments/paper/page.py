"""docs/paper.md, written from the rows' JSON. No figure on it is typed in, apart from the published ones."""

import json
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from experiments.paper import published, rows
from experiments.paper.claims import Results, judge_claims
from experiments.paper.figure import draw_figure_2
from experiments.paper.scoring import GUARDED_PAIRS
from polarized_vae.config import Config

HERE = Path(__file__).parent
FIGURE = "paper-figure-2.png"


def read_results(folder: Path) -> Results:
    return {path.stem: json.loads(path.read_text()) for path in sorted(folder.glob("*.json"))}


def render_page(results: Results) -> str:
    environment = Environment(
        loader=FileSystemLoader(HERE), undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    environment.filters["f"] = lambda number, decimals=2: "–" if number is None else f"{number:,.{decimals}f}"
    trials = json.loads((HERE / "search.json").read_text())
    return environment.get_template("page.md.jinja").render(
        results=results,
        rows=rows,
        published=published,
        claims=judge_claims(results),
        search=[trial | {"config": Config.parse(trial["config"])} for trial in trials],
        figure=FIGURE,
        guarded_pairs=GUARDED_PAIRS,
        zip=zip,
    )


def write_page(results_folder: Path, page: Path) -> None:
    results = read_results(results_folder)
    draw_figure_2(results, page.with_name(FIGURE))
    page.write_text(render_page(results), encoding="utf-8")
