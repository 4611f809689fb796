"""The options of a job that writes a file."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from polarized_vae.support.errors import InputError

if TYPE_CHECKING:
    from polarized_vae.jobs.journal import Destination

_PANEL = "Writing a file"
_TABLE = Option(
    "--out",
    metavar="TABLE",
    help=".csv, .tsv, .jsonl or .parquet, with the input's columns.",
    rich_help_panel=_PANEL,
)
OutTable = Annotated[Path, _TABLE]
OptionalOutTable = Annotated[Path | None, _TABLE]
OutFile = Annotated[
    Path | None, Option("--out", metavar="FILE", help="Default: standard output.", rich_help_panel=_PANEL)
]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace --out.", rich_help_panel=_PANEL)]
Resume = Annotated[bool, Option("--resume", help="Go on with an unfinished --out.", rich_help_panel=_PANEL)]


def file_destination(
    out: Path, overwrite: bool, resume: bool, inputs: Iterable[Path | None]
) -> "Destination":
    """Refuses a file that is in the way, before a model is loaded."""
    from polarized_vae.jobs.journal import Destination

    destination = Destination(out, overwrite, resume)
    destination.check(*filter(None, inputs))
    return destination


def table_destination(
    out: Path, overwrite: bool, resume: bool, inputs: Iterable[Path | None]
) -> "Destination":
    from polarized_vae.jobs.writers import require_table_suffix

    require_table_suffix(out)
    return file_destination(out, overwrite, resume, inputs)


def optional_table(
    out: Path | None, overwrite: bool, resume: bool, inputs: Iterable[Path | None], as_json: bool
) -> "Destination | None":
    """For a command that prints unless it is given --out."""
    if not out:
        refuse_without_out(overwrite, resume)
        return None
    if as_json:
        raise InputError("--json prints, and --out writes a file. For JSON in a file, give --out FILE.jsonl.")
    return table_destination(out, overwrite, resume, inputs)


def refuse_without_out(overwrite: bool, resume: bool) -> None:
    if overwrite or resume:
        raise InputError(f"--{'resume' if resume else 'overwrite'} is for a file. Give --out too.")
