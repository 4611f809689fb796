"""Augmentation, search and duplicates with the default model. Writes the README.md beside it."""

import argparse
from pathlib import Path

from experiments.jobs import augmentation, duplicates, search
from experiments.results import write_page, write_result
from polarized_vae import PolarizedVAE
from polarized_vae.support.progress import narrated

HERE = Path(__file__).parent
PARTS = {"search": search.measure, "duplicates": duplicates.measure, "augmentation": augmentation.measure}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m experiments.jobs", description=__doc__)
    parser.add_argument("data", type=Path, help="with clinc/{train,test}.csv and paws/{dev,test}.tsv.gz")
    parser.add_argument("--part", action="append", choices=PARTS, help="only this one; repeatable")
    arguments, model = parser.parse_args(), PolarizedVAE.from_pretrained()
    for name in arguments.part or PARTS:
        with narrated():
            result = PARTS[name](model, arguments.data)
        write_result(HERE / f"results/{name}.json", {"model": model.fingerprint} | result)
    write_page(HERE, list(PARTS))


if __name__ == "__main__":
    main()
