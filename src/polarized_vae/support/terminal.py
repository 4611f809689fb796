"""Tables of results on standard output."""

from rich import box
from rich.console import Console
from rich.table import Table


def plain_console() -> Console:
    """Prints users' text as it is, never as markup."""
    return Console(highlight=False, markup=False, emoji=False)


def new_table(*headings: str, justify_right: bool = False) -> Table:
    """`justify_right` applies to every column but the first."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for position, heading in enumerate(headings):
        table.add_column(heading, justify="right" if position and justify_right else "left", overflow="fold")
    return table


def print_table(console: Console, title: str, table: Table, note: str) -> None:
    console.print(title, style="bold")
    console.print(table)
    console.print(note, style="dim", end="\n\n" if note else "\n")
