"""Progress bars and messages on standard error."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import timedelta
from functools import cache
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

console = Console(stderr=True, highlight=False, markup=False, emoji=False, soft_wrap=True)
logger = logging.getLogger(__name__)

_REPORT_SECONDS = 15
_in_job = ContextVar("in_job", default=False)  # its steps draw no bars of their own


@contextmanager
def progress(description: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """Yield a function that advances a bar, which is drawn on terminals only and leaves no trace."""
    columns = (TextColumn("{task.description}"), BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
    with Progress(
        *columns,
        console=console,
        transient=True,
        redirect_stdout=False,
        refresh_per_second=2,
        speed_estimate_period=120,
        disable=not _draws_bars(),
    ) as bar:
        task = bar.add_task(description, total=total)
        yield lambda amount: bar.advance(task, amount)


def _draws_bars() -> bool:
    return console.is_terminal and logger.isEnabledFor(logging.INFO) and not _in_job.get()


@contextmanager
def tracked(
    description: str, total: Callable[[], int], printing: bool = False
) -> Iterator[Callable[..., None]]:
    """Yield a function of the inputs just done, and of whether they were only replayed from an earlier run.

    A terminal gets a bar, unless the job is `printing` there. Anything else gets a line now and then.
    `total` is called only if it is shown, and gives 0 where it is not known.
    """
    total, done, replayed = cache(total), 0, 0
    with_bar = _draws_bars() and not (printing and sys.stdout.isatty())
    started = reported = time.monotonic()

    def state() -> str:
        if not total() or done == replayed:
            return f"{description}: {done:,} done"
        left = (time.monotonic() - started) * max(total() - done, 0) / (done - replayed)
        return f"{description}: {done:,} of {total():,}, {timedelta(seconds=round(left))} left"

    def advance(amount: int, was_replayed: bool = False) -> None:
        nonlocal done, replayed, started, reported
        done += amount
        if was_replayed:
            replayed, started = replayed + amount, time.monotonic()
        if with_bar:
            bar.update(task, description=state(), completed=done, total=total() or None)
        elif time.monotonic() - reported >= _REPORT_SECONDS:
            reported = time.monotonic()
            logger.info("%s.", state())

    columns = (BarColumn(), TextColumn("{task.description}"))
    with Progress(
        *columns,
        console=console,
        transient=True,
        redirect_stdout=False,
        refresh_per_second=2,
        disable=not with_bar,
    ) as bar:
        task, was_in_job = bar.add_task(description, total=None), _in_job.get()
        _in_job.set(True)
        try:
            yield advance
        finally:
            _in_job.set(was_in_job)


@contextmanager
def silenced() -> Iterator[None]:
    """Holds back the library's warnings, while an input is read for a second time."""
    before = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        yield
    finally:
        logging.disable(before)


@contextmanager
def without_bars(transformers: Any) -> Iterator[None]:
    """Keeps that library's own bars off standard error."""
    settings = transformers.utils.logging
    had_bars = settings.is_progress_bar_enabled()
    settings.disable_progress_bar()
    try:
        yield
    finally:
        if had_bars:
            settings.enable_progress_bar()


class _ConsoleHandler(logging.Handler):
    """Writes above a running progress bar."""

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING:
            console.print(f"Warning: {record.getMessage()}", style="yellow")
        else:
            console.print(record.getMessage())


@contextmanager
def narrated(verbose: bool = True) -> Iterator[None]:
    """Show the library's warnings, and with `verbose` its progress too, whatever logging is set up."""
    logger = logging.getLogger("polarized_vae")
    before = logger.level, logger.handlers, logger.propagate
    logger.setLevel(logging.INFO if verbose else logging.WARNING)
    logger.handlers, logger.propagate = [_ConsoleHandler()], False
    try:
        yield
    finally:
        level, logger.handlers, logger.propagate = before
        logger.setLevel(level)
