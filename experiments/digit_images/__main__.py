"""Trains each variant, judges its swaps on test, and writes docs/digit-images.md with its picture."""

import argparse
from pathlib import Path

from experiments.digit_images.data import tables
from experiments.digit_images.figure import draw_swaps
from experiments.digit_images.judges import fit_judges
from experiments.swaps import add_options, run

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m experiments.digit_images", description=__doc__)
    add_options(parser, "runs/digit-images")
    arguments = parser.parse_args()
    data = tables(arguments.runs / "data")
    run(Path(__file__).parent, data, fit_judges(data["train"]), draw_swaps, arguments)
