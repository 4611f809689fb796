"""`make study`: start the paper's blind study (section 3.3), with the bundled model as a fourth system.

The first time, it takes Table 1's models from --runs and trains those that are missing. After that it only
serves the study, with its votes. Other flags, such as --port and --public, go to `pvae study serve`.
"""

import argparse
import shlex
from pathlib import Path

from experiments.paper.rows import TABLE_1_STEPS
from polarized_vae import cli
from polarized_vae.support.errors import InputError, require_at_least
from polarized_vae.support.progress import console, narrated


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="python -m experiments.study", description=__doc__, allow_abbrev=False
    )
    parser.add_argument("snli", type=Path, help="the folder of SNLI")
    parser.add_argument("--steps", type=int, default=TABLE_1_STEPS, help="for each model; default: Table 1's")
    parser.add_argument("--seed", type=int, default=0, help="of training and of the draw")
    parser.add_argument("--runs", type=Path, default=Path("runs/paper"), help="where models are kept")
    parser.add_argument("--studies", type=Path, default=Path("runs/study"), help="where studies are kept")
    arguments, serving = parser.parse_known_args(argv)
    # A short trial must not be taken for the real study later.
    path = arguments.studies / f"steps-{arguments.steps}-seed-{arguments.seed}" / "study.sqlite"
    if not path.exists():
        from experiments.study.preparing import prepare  # which imports torch

        try:
            require_at_least(1, "--steps", arguments.steps)
            with narrated():
                prepare(path, arguments.snli, arguments.runs, arguments.steps, arguments.seed)
        except InputError as error:
            parser.exit(2, f"Error: {error}\n")
    console.print(f"For the results: pvae study report {shlex.quote(str(path))}")
    cli.main(["study", "serve", str(path), *serving])


if __name__ == "__main__":
    main()
