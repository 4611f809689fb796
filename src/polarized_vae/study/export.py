"""The report as one HTML file that runs no script, and the votes as CSV."""

import csv
import io
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from polarized_vae.study import wording
from polarized_vae.study.store import Study
from polarized_vae.support.atomic import require_free, write_file
from polarized_vae.support.errors import InputError
from polarized_vae.support.reports import render_report
from polarized_vae.support.spreadsheets import as_text

_COLUMNS = ("rater", "example", "pair", "question", "system", "output", "text", "syntax", "time")
_SQLITE_HEADER = b"SQLite format 3\0"


def write_html(report: Mapping[str, Any], title: str, path: Path, overwrite: bool = False) -> None:
    page = render_report(__package__, report=report, title=title, wording=wording)
    content = page.encode(errors="replace")  # a file's name, the title, need not be Unicode
    write_file(path, content, overwrite=overwrite)


def write_csv(study: Study, path: Path, overwrite: bool = False) -> None:
    """A row for each vote."""
    table = io.StringIO()
    writer = csv.writer(table, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(_COLUMNS)
    for vote in study.votes():
        example = study.examples[vote.example]
        system = wording.together(example.writers(vote.output))
        texts = (vote.question, system, vote.output, example.text, example.syntax, vote.time)
        writer.writerow([as_text(vote.rater), example.number, example.pair, *map(as_text, texts)])
    content = table.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents
    write_file(path, content, overwrite=overwrite)


def require_writable(path: Path, overwrite: bool) -> None:
    """Refuses a file that exists, and a study even with `overwrite`."""
    with suppress(OSError):  # writing reports it
        if path.is_file():
            with path.open("rb") as file:
                if file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER:
                    raise InputError(f"{path} is a study or another database. Name another file to write.")
    require_free(path, overwrite)
