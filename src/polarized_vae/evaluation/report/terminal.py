"""The results of `evaluate`, drawn for a terminal."""

from collections.abc import Mapping
from typing import Any

import rich.table
from rich import box
from rich.console import Console

from polarized_vae.evaluation.report.tables import result_tables


def print_results(results: Mapping[str, Any]) -> None:
    console = Console(highlight=False, markup=False, emoji=False)
    for table in result_tables(results):
        drawn = rich.table.Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for position, heading in enumerate(table.header):
            drawn.add_column(heading, justify="right" if position else "left", overflow="fold")
        for row in table.rows:
            drawn.add_row(*row)
        console.print(table.title, style="bold")
        console.print(drawn)
        console.print(table.note, style="dim", end="\n\n")
    for score, reason in results["left_out"].items():
        console.print(f"Left out {score}. {reason}", soft_wrap=True)
    console.print(f"Signature: {results['signature']}", style="dim", soft_wrap=True)
