"""One HTML file that needs no network and runs no script."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from polarized_vae.evaluation.report.examples import Example
from polarized_vae.evaluation.report.plots import Plot
from polarized_vae.evaluation.report.tables import result_tables
from polarized_vae.support.atomic import write_file
from polarized_vae.support.errors import InputError
from polarized_vae.support.reports import render_report

REPORT_FILE = "report.html"
_TITLE = b"<title>Evaluation of "


def make_report_folder(folder: Path) -> None:
    """Refuses a folder whose report.html is anything but an earlier report."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        is_foreign = (file := folder / REPORT_FILE).exists() and _TITLE not in file.read_bytes()
    except OSError as error:
        raise InputError(
            f"Cannot write the report in {folder}: {error.strerror}. Give a folder that you can write to."
        ) from error
    if is_foreign:
        raise InputError(f"{file} exists, and is not an evaluation report. Move it, or give another folder.")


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
    write_file(folder / REPORT_FILE, page.encode(errors="replace"), overwrite=True)
