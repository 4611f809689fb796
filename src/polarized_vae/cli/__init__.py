"""The `pvae` command. Commands import torch only when they run, so that help is instant."""

import atexit
import errno
import gc
import io
import os
import sys
from importlib.metadata import version
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from polarized_vae.cli import (
    demo,
    download,
    erase,
    evaluate,
    generate,
    inspect,
    jobs,
    parse,
    rewrite,
    serve,
    study,
    train,
    vectors,
)
from polarized_vae.support.errors import InputError
from polarized_vae.support.progress import console, narrated


class _Commands(TyperGroup):
    """Typer shows every option's type in the help, even for a flag, which takes no value."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        commands: list[Any] = [self]
        for command in commands:
            commands += getattr(command, "commands", {}).values()
            for parameter in command.get_params(ctx):
                if getattr(parameter, "is_flag", False):
                    parameter.metavar = ""
        return super().parse_args(ctx, args)


app = typer.Typer(
    cls=_Commands,
    help="Learn one latent subspace for each respect in which examples are alike, then search or swap it.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    demo.demo,
    download.download,
    inspect.inspect,
    train.train,
    rewrite.transfer,
    rewrite.paraphrase,
    jobs.rewrite,
    jobs.augment,
    generate.reconstruct,
    generate.sample,
    generate.interpolate,
    vectors.encode,
    vectors.search,
    erase.erase,
    jobs.duplicates,
    parse.parse,
    evaluate.evaluate,
    serve.serve,
):
    app.command()(command)
app.add_typer(study.app, name="study")

_FAILED_WRITES = {
    errno.ENOSPC: "The disk is full",
    errno.EDQUOT: "The disk quota is used up",
    errno.EFBIG: "The limit on a file's size is reached",
}


def _show_version(asked: bool) -> None:
    if asked:
        print(f"polarized-vae {version('polarized-vae')}")
        raise typer.Exit


@app.callback()
def _common_options(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


def main(arguments: list[str] | None = None) -> None:
    """Exits 2 on a user's mistake. As Typer has it, Ctrl-C exits 130 and a closed pipe 1, both quietly."""
    # Walking torch's many objects, as they are imported and again at the exit, is a tenth of a short command.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # as input is read, whatever the locale
    try:
        _run(arguments)
    except OSError as error:
        if sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None:
            error.errno = errno.EPIPE  # Windows reports a closed pipe so
        if error.errno not in (errno.EPIPE, *_FAILED_WRITES):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python flushes again as it exits
        if error.errno == errno.EPIPE:
            sys.exit(1)
        cause = _FAILED_WRITES[error.errno]
        console.print(f"Error: {cause}, so the output is not whole. Make room.", style="red")
        sys.exit(2)


def _run(arguments: list[str] | None) -> None:
    try:
        with narrated():
            app(arguments, prog_name="pvae")
    except InputError as error:
        console.print(f"Error: {error}", style="red")
        sys.exit(2)
    finally:
        sys.stdout.flush()  # while a failure can still be handled
