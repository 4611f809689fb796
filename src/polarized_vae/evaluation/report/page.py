"""One HTML file that needs no network and runs no script."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from polarized_vae.evaluation.report.examples import Example
from polarized_vae.evaluation.report.plots import Plot
from polarized_vae.evaluation.report.tables import result_tables
from polarized_vae.support.errors import InputError
from polarized_vae.support.reports import render_report

REPORT_FILE = "report.html"


def make_report_folder(folder: Path) -> None:
    with _writing(folder):
        folder.mkdir(parents=True, exist_ok=True)


def write_report(
    folder: Path,
    subject: str,
    results: Mapping[str, Any],
    medium: str,
    plots: Mapping[str, Plot],
    unpicked: list[Example],
    worst: list[Example],
) -> None:
    page = render_report(
        __package__,
        subject=subject,
        results=results,
        tables=result_tables(results),
        medium=medium,
        plots=plots,
        unpicked=unpicked,
        worst=worst,
    )
    with _writing(folder):
        (folder / REPORT_FILE).write_text(page, encoding="utf-8")


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot write the report in {folder}: {error.strerror}. Give a folder that you can write to."
        ) from error
