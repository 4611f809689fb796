"""Progress bars and messages on standard error."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

console = Console(stderr=True, highlight=False, markup=False, emoji=False, soft_wrap=True)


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
        disable=not console.is_terminal or not logging.getLogger("polarized_vae").isEnabledFor(logging.INFO),
    ) as bar:
        task = bar.add_task(description, total=total)
        yield lambda amount: bar.advance(task, amount)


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
