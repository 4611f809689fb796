"""Trains each variant, judges its swaps on test, and writes docs/spoken-digits.md with its picture."""

import argparse
from pathlib import Path

from experiments.spoken_digits.data import tables
from experiments.spoken_digits.figure import draw_swaps
from experiments.spoken_digits.judges import fit_judges
from experiments.swaps import add_options, run

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m experiments.spoken_digits", description=__doc__)
    parser.add_argument("archive", type=Path, help="a tar archive of the recordings")
    add_options(parser, "runs/spoken-digits")
    arguments = parser.parse_args()
    data = tables(arguments.archive, arguments.runs / "data")
    run(Path(__file__).parent, data, fit_judges(data["train"]), draw_swaps, arguments)
