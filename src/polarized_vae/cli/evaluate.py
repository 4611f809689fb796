"""`pvae evaluate`: score a model, or any system's outputs."""

import json
from pathlib import Path
from typing import Annotated

from typer import Option

from polarized_vae.cli import options
from polarized_vae.progress import console


def evaluate(
    input_file: Annotated[
        Path, Option("--input", metavar="PAIRS", help="A table of text, syntax and, optionally, reference.")
    ],
    model: options.Model = None,
    outputs: Annotated[
        Path | None, Option("--outputs", metavar="FILE", help="Any system's outputs, a line for each pair.")
    ] = None,
    as_json: options.Json = False,
    report: Annotated[Path | None, Option("--report", metavar="DIR", help="Write report.html here.")] = None,
    train_data: Annotated[
        list[Path] | None,
        Option("--train-data", metavar="FILE", help="Text for forward perplexity. Default: the run's own."),
    ] = None,
    data: Annotated[
        list[Path] | None,
        Option("--data", metavar="FILE", help="A held-out corpus for the leak matrix. Default: PAIRS."),
    ] = None,
    no_guards: Annotated[
        bool, Option("--no-guards", help="Skip fluency and meaning, which run pretrained models.")
    ] = False,
    seed: Annotated[
        int, Option("--seed", min=0, max=2**32 - 1, help="For intervals, samples, probes and examples.")
    ] = 0,
    device: options.Device = "auto",
    encoding: options.Encoding = options.UTF8,
) -> None:
    """Score a model, or any system's outputs, on pairs of a text and a syntax exemplar."""
    from polarized_vae import evaluation
    from polarized_vae.evaluation.report import REPORT_FILE
    from polarized_vae.evaluation.terminal import print_results

    results = evaluation.evaluate(
        input_file,
        model=model,
        outputs=outputs,
        train_data=train_data or (),
        data=data or (),
        guards=not no_guards,
        report=report,
        seed=seed,
        device=device,
        encoding=encoding,
    )
    if as_json:
        print(json.dumps(results))
    else:
        print_results(results)
    if report is not None:
        console.print(f"Wrote {report / REPORT_FILE}")
