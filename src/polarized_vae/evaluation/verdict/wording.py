"""A verdict as a table and a few sentences."""

from collections.abc import Iterator, Mapping
from typing import Any

from polarized_vae.evaluation.report.table import Table
from polarized_vae.evaluation.verdict.findings import gain

_MEASURES = {"balanced_accuracy": "balanced accuracy", "triplet_accuracy": "triplets in order", "r2": "R²"}


def verdict_table(results: Mapping[str, Any]) -> Table:
    verdict = results["verdict"]
    readings = verdict["criteria"].values()
    names = dict.fromkeys([*(name for own in readings for name in own["scores"]), *verdict["swaps"]])
    rows = [[name, *row] for name in names for row in _rows(name, verdict)]
    judges = [f"{own['judge']:.0%} of '{name}'" for name, own in verdict["swaps"].items() if "judge" in own]
    note = [f"Swaps are judged by a classifier that gets {' and '.join(judges)} right."] * bool(judges)
    note += [headline(verdict), *(f"- {finding['text']}" for finding in verdict["findings"])]
    title = f"Verdict, on {verdict['examples']:,} held-out examples"
    return Table(title, ["Subspace", "Check", "Model", "Doing nothing"], rows, "\n".join(note), 2)


def headline(verdict: Mapping[str, Any]) -> str:
    kinds = {finding["kind"] for finding in verdict["findings"]}
    if "failed" in kinds:
        return "This model is no good yet:"
    if kinds - {"unjudged"}:
        return "This model works in part:"
    if not verdict["criteria"] and not verdict["swaps"]:
        return "There is no verdict:" if kinds else "No subspace has a criterion to be judged by."
    return "This model passes the checks that could be made:" if kinds else "This model passes these checks."


def _rows(name: str, verdict: Mapping[str, Any]) -> Iterator[list[str]]:
    """Of the criteria that leak in, only the one that leaks most."""
    others = [own for owner, own in verdict["criteria"].items() if owner != name]
    if name in verdict["criteria"]:
        yield _reading("holds {} ↑", name, verdict["criteria"][name])
    if others:
        worst = max(others, key=lambda own: gain(own["scores"][name], own["baseline"]))
        yield _reading("leaks {} ↓", name, worst)
    if swap := verdict["swaps"].get(name):
        moved = swap["moved"]
        yield [
            f"a swap moves it ↑ ({moved['rows']} swaps)",
            f"{moved['share']:.0%}",
            f"{moved['by_copying']:.0%}",
        ]
        yield from ([f"a swap keeps {other} ↑", f"{own:.0%}", "100%"] for other, own in swap["kept"].items())
        if "bleu_text" in swap:
            yield ["a swap keeps the words ↑ (BLEU)", f"{swap['bleu_text']:.0f}", "100"]


def _reading(check: str, name: str, reading: Mapping[str, Any]) -> list[str]:
    form = "z.2f" if reading["measure"] == "r2" else ".0%"
    return [
        f"{check.format(reading['criterion'])} ({_MEASURES[reading['measure']]})",
        format(reading["scores"][name], form),
        format(reading["baseline"], form),
    ]
