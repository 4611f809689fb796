"""A study's report, drawn for a terminal."""

from collections.abc import Mapping
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table

from polarized_vae.study import wording


def print_report(report: Mapping[str, Any]) -> None:
    console = Console(highlight=False, markup=False, emoji=False)
    questions = report["questions"].values()

    best = _table("system", *report["questions"], justify_right=True)
    for system in report["systems"]:
        results = [question["systems"][system] for question in questions]
        best.add_row(system, *(f"{wording.share(one)} {wording.interval(one):>8}" for one in results))
    best.add_section()
    best.add_row("examples rated", *(str(question["rated"]) for question in questions))
    best.add_row("open ties", *(str(question["open_ties"]) for question in questions))
    best.add_row("Fleiss' kappa", *map(wording.kappa, questions))
    _print(console, "Voted best", best, wording.SHARES)

    raters = _table("rater", "votes", justify_right=True)
    for name, votes in report["raters"].items():
        raters.add_row(name, f"{votes:,} of {report['votes_per_rater']:,}")
    _print(console, "Raters", raters, "")

    if report["ties"]:
        ties = _table("example", "question", "between", "broken for")
        for tie in report["ties"]:
            between = ", ".join(map(wording.together, tie["between"]))
            ties.add_row(
                str(tie["example"]), tie["question"], between, wording.together(tie["winners"]) or "open"
            )
        _print(console, "Ties", ties, wording.TIES)
    for note in wording.notes(report):
        console.print(note, soft_wrap=True)


def _table(*headings: str, justify_right: bool = False) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for position, heading in enumerate(headings):
        table.add_column(heading, justify="right" if position and justify_right else "left", overflow="fold")
    return table


def _print(console: Console, title: str, table: Table, note: str) -> None:
    console.print(title, style="bold")
    console.print(table)
    console.print(note, style="dim", end="\n\n" if note else "\n")
