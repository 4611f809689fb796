"""Trains each variant, judges its swaps on test, and writes README.md with its picture."""

from pathlib import Path

from experiments.commands import experiment_parser
from experiments.spoken_digits.data import tables
from experiments.spoken_digits.figure import draw_swaps
from experiments.spoken_digits.judges import fit_judges
from experiments.swaps import RUNS, run

if __name__ == "__main__":
    parser = experiment_parser(Path(__file__).parent, __doc__, RUNS)
    parser.add_argument("archive", type=Path, help="a tar archive of the recordings")
    arguments = parser.parse_args()
    data = tables(arguments.archive, arguments.runs / "data")
    run(Path(__file__).parent, data, fit_judges(data["train"]), draw_swaps, arguments)
