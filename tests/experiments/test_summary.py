import json

from experiments import summary
from experiments.results import template

BENCHMARKS = summary.HERE.parent / "benchmarks"


def test_the_page_of_results_is_what_the_committed_results_give():
    assert summary.render() == summary.PAGE.read_text(encoding="utf-8"), "run python -m experiments.summary"


def test_the_page_of_benchmarks_is_what_the_committed_results_give():
    results = json.loads((BENCHMARKS / "results.json").read_text())
    page = template(BENCHMARKS / "page.md.jinja").render(results=results)
    assert page == (BENCHMARKS / "README.md").read_text(encoding="utf-8")
