"""The results of `evaluate`, drawn for a terminal."""

from collections.abc import Mapping
from typing import Any

from polarized_vae.evaluation.report.tables import result_tables
from polarized_vae.support.terminal import new_table, plain_console, print_table


def print_results(results: Mapping[str, Any]) -> None:
    console = plain_console()
    for table in result_tables(results):
        drawn = new_table(*table.header, justify_right=True)
        for column in drawn.columns[: table.text_columns]:
            column.justify = "left"
        for row in table.rows:
            drawn.add_row(*row)
        print_table(console, table.title, drawn, table.note)
    for score, reason in results["left_out"].items():
        console.print(f"Left out {score}. {reason}", soft_wrap=True)
    console.print(f"Signature: {results['signature']}", style="dim", soft_wrap=True)
