"""`make english-base`: rebuild the default model, score it, and write its page.

Whatever is finished in --runs is not done again, and an interrupted training goes on. A part whose outputs
have no labels yet lists them for a blind reading, and is run again afterwards.
"""

import argparse
from pathlib import Path

from experiments.english_base.parts import PARTS, Experiment
from experiments.english_base.readings import Unread
from polarized_vae.support.errors import InputError, unknown_choice
from polarized_vae.support.progress import narrated


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m experiments.english_base", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the data that README.md lists")
    parser.add_argument("parts", nargs="*", default=["train"], help=f"of {', '.join(PARTS)}")
    parser.add_argument("--runs", type=Path, default=Path("runs/english-base"), help="where work is kept")
    arguments = parser.parse_args()
    experiment, unread = Experiment(arguments.data, arguments.runs), []
    try:
        for part in set(arguments.parts) - set(PARTS):
            raise unknown_choice("part", part, PARTS)
        for part in arguments.parts:
            try:
                with narrated():
                    PARTS[part](experiment)
            except Unread as error:
                unread.append(f"{part}: {error}\n")
    except InputError as error:
        parser.exit(2, f"Error: {error}\n")
    parser.exit(bool(unread), "".join(unread))


if __name__ == "__main__":
    main()
