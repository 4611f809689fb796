import json
import re
import shlex
from pathlib import Path

import pytest

from polarized_vae.cli import main

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text(encoding="utf-8")
SHOWN = re.findall(r"^\$ pvae (.*)\n((?:[^`\n].*\n)+)", README, re.MULTILINE)
PAGES = [
    page
    for pattern in ("*.md", "docs/*.md", "experiments/*/README.md", "benchmarks/README.md")
    for page in sorted(ROOT.glob(pattern))
]


def _anchor(heading):
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def _numbers(text):
    return set(re.findall(r"\d+(?:[.,]\d+)*", text))


def test_the_readme_shows_commands():
    assert len(SHOWN) == README.count("$ pvae") > 0


@pytest.mark.parametrize(("command", "output"), SHOWN)
def test_a_command_prints_what_the_readme_shows(command, output, capsys):
    with pytest.raises(SystemExit):
        main(shlex.split(command))
    assert capsys.readouterr().out.replace("\t", "\n") == output  # a terminal gets a line for each candidate


def test_the_python_example_gives_what_its_comments_show():
    (block,) = re.findall(r"```python\n(.*?)```", README, re.DOTALL)
    steps, names = re.findall(r"(?s)(.*?)([^\n]+)\n# ([^\n]+)\n", block), {}
    assert len(steps) == block.count("\n# ") > 0
    for before, expression, shown in steps:
        exec(before, names)
        assert repr(eval(expression, names)) == shown


def test_the_commands_for_your_own_data_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    rows = (ROOT / "tests/fixtures/models/reviews.csv").read_text()
    Path("reviews.csv").write_text(rows.replace("mood", "sentiment").replace("glad", "positive"))
    training, transfer = re.findall(r"^pvae (.*)", README, re.MULTILINE)
    for command in (f"{training} --max-steps 30", transfer):
        with pytest.raises(SystemExit, match="0"):
            main(shlex.split(command))
    assert len(capsys.readouterr().out.splitlines()) == 1


def test_the_yelp_output_is_the_recorded_one():
    run = json.loads((ROOT / "experiments/yelp/results/two-default.json").read_text())
    assert f"# trained on Yelp: {run['examples'][0]['output']}\n" in README


def test_each_figure_is_in_the_section_of_the_results_that_its_row_links_to():
    results = (ROOT / "docs/results.md").read_text(encoding="utf-8")
    sections = {_anchor(own.partition("\n")[0]): own for own in results.split("\n## ")}
    rows = re.findall(r"^\| .*\]\(docs/results.md#([\w-]+)\)(.*)", README, re.MULTILINE)
    assert len(rows) >= 5
    for anchor, cells in rows:
        assert set() < _numbers(cells) <= _numbers(sections[anchor]), cells


@pytest.mark.parametrize("page", PAGES, ids=lambda own: str(own.relative_to(ROOT)))
def test_every_link_leads_to_a_file_and_a_heading(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in map(_anchor, headings)
