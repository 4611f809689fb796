"""docs/similarity.md, written from the results' JSON."""

from pathlib import Path

from experiments.results import read_results, template

HERE = Path(__file__).parent
RESULTS = HERE / "results"
PAGE = HERE.parents[1] / "docs/similarity.md"


def render() -> str:
    return template(HERE / "page.md.jinja").render(read_results(RESULTS))


def write_page() -> None:
    PAGE.write_text(render(), encoding="utf-8")
