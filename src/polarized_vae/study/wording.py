"""What the terminal and the HTML report both say of a study's results."""

from collections.abc import Mapping, Sequence
from typing import Any

SHARES = (
    "The share of examples on which a system's output had the most votes, with a 95% Wilson interval. "
    "Systems that wrote the same output split its win."
)
TIES = (
    "An open tie is split evenly until it is broken at the organiser's link, which `pvae study serve` "
    "prints. That page names no system."
)


def together(systems: Sequence[str]) -> str:
    return " & ".join(systems)


def share(result: Mapping[str, Any]) -> str:
    return "–" if result["share"] is None else f"{result['share']:.0%}"


def interval(result: Mapping[str, Any]) -> str:
    return (
        "" if result["interval"] is None else "({:.0f}–{:.0f})".format(*(100 * x for x in result["interval"]))
    )


def kappa(question: Mapping[str, Any]) -> str:
    return "–" if question["kappa"] is None else f"{question['kappa']:z.2f}"


def notes(report: Mapping[str, Any]) -> list[str]:
    """What a reader must know before quoting the figures."""
    found, raters, draw = [], report["raters"].values(), report["draw"]
    if not any(raters):
        found.append("Nobody has voted yet.")
    elif unfinished := sum(votes < report["votes_per_rater"] for votes in raters):
        found.append(
            f"Raters who have not finished: {unfinished} of {len(raters)}. These figures may change."
        )
    questions = {name: question for name, question in report["questions"].items() if question["rated"]}
    if alone := [name for name, question in questions.items() if not question["kappa_examples"]]:
        found.append(f"No kappa for {', '.join(alone)}: no example has votes from two raters.")
    if alike := [name for name, one in questions.items() if one["kappa"] is None and name not in alone]:
        found.append(f"No kappa for {', '.join(alike)}: every vote went to one system, so it is 0 / 0.")
    if draw["identical"]:
        found.append(
            f"Every system wrote the same for {draw['identical']:,} of the {draw['pairs']:,} pairs. "
            "The examples were drawn from the others."
        )
    return found
