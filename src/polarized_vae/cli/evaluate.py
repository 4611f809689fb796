"""`pvae evaluate`: score a model, or any system's outputs."""

import json
from pathlib import Path
from typing import Annotated

from typer import Option

from polarized_vae.cli import options
from polarized_vae.support.errors import InputError
from polarized_vae.support.progress import console


def evaluate(
    input_file: Annotated[
        Path | None,
        Option(
            "--input", metavar="FILE", help="A table of text, exemplars or to:NAME values, and references."
        ),
    ] = None,
    models: Annotated[
        list[str] | None,
        Option(
            "--model",
            metavar="DIR",
            help="A folder or a Hub id. Repeat it for the mean and spread of several.",
        ),
    ] = None,
    outputs: Annotated[
        Path | None, Option("--outputs", metavar="FILE", help="Any system's outputs, a line for each row.")
    ] = None,
    as_json: options.Json = False,
    table_format: Annotated[
        str | None,
        Option("--format", metavar="NAME", help="One table of all scores: csv, markdown, latex or text."),
    ] = None,
    report: Annotated[Path | None, Option("--report", metavar="DIR", help="Write report.html here.")] = None,
    train_data: Annotated[
        list[Path] | None,
        Option("--train-data", metavar="FILE", help="What the judges learn from. Default: the run's own."),
    ] = None,
    data: Annotated[
        list[Path] | None,
        Option(
            "--data",
            metavar="FILE",
            help="Held-out examples. Default: those of --input, or the run's dev data.",
        ),
    ] = None,
    subspaces: Annotated[
        list[str] | None,
        Option("--subspace", metavar="NAME=CRITERION", help="A further attribute to judge. Repeatable."),
    ] = None,
    strength: Annotated[float, Option("--strength", help="The share of the way that the codes move.")] = 1.0,
    no_guards: Annotated[
        bool, Option("--no-guards", help="Skip fluency and meaning, which run pretrained models.")
    ] = False,
    seed: Annotated[
        int, Option("--seed", min=0, max=2**32 - 1, help="For intervals, samples, probes and examples.")
    ] = 0,
    device: options.Device = "auto",
    text_column: options.TextColumn = None,
    encoding: options.Encoding = options.UTF8,
    header: options.Header = None,
) -> None:
    """Score a model, or any system's outputs, on swaps of any subspace. --model alone is enough."""
    from polarized_vae import evaluation
    from polarized_vae.evaluation.report.formats import require_format
    from polarized_vae.evaluation.report.page import REPORT_FILE
    from polarized_vae.evaluation.report.terminal import print_results

    if table_format is not None:
        require_format(table_format)
        if as_json:
            raise InputError("--json and --format are two ways to print the scores. Keep one.")
    several = len(models or ()) > 1
    results = evaluation.evaluate(
        input_file,
        model=models if several else next(iter(models or ()), None),
        outputs=outputs,
        train_data=train_data or (),
        data=data or (),
        subspaces=subspaces or (),
        strength=strength,
        guards=not no_guards,
        report=report,
        seed=seed,
        device=device,
        text_column=text_column,
        encoding=encoding,
        header=header,
    )
    if as_json:
        print(json.dumps(results))
    elif several or table_format:
        print(evaluation.format_results(results, table_format or "text"))
    else:
        print_results(results)
    if report is not None:
        console.print(f"Wrote {report / REPORT_FILE}")
