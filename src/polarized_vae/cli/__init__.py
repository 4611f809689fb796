"""The `pvae` command. Commands import torch only when they run, so that help is instant."""

import io
import sys

import typer

from polarized_vae.cli import demo, evaluate, generate, inspect, parse, rewrite, train, vectors
from polarized_vae.errors import InputError
from polarized_vae.progress import console, narrated

app = typer.Typer(
    help="Learn one latent subspace for each respect in which examples are alike, then search or swap it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    demo.demo,
    inspect.inspect,
    train.train,
    rewrite.transfer,
    rewrite.paraphrase,
    generate.reconstruct,
    generate.sample,
    generate.interpolate,
    vectors.encode,
    vectors.search,
    parse.parse,
    evaluate.evaluate,
):
    app.command()(command)


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # as input is read, whatever the locale
    try:
        with narrated():
            app(arguments, prog_name="pvae")
    except InputError as error:
        console.print(f"Error: {error}", style="red")
        sys.exit(2)
