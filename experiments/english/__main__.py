"""`make english`: train the bundled model, score it, run the ablations, and write its card and page.

A run that is finished in --runs is not trained again, and one that was interrupted goes on.
"""

import argparse
import logging
from pathlib import Path
from typing import Any

from experiments.english.ablations import ABLATIONS, ablation_config
from experiments.english.data import english_dataset
from experiments.english.pages import RESULTS, write_pages
from experiments.english.scoring import score_on_dev, score_on_test
from experiments.machine import describe_machine
from experiments.results import write_result
from experiments.snli import Snli
from experiments.training import run_folder, train_run
from polarized_vae import PolarizedVAE
from polarized_vae.config import Config
from polarized_vae.model.hub import BUNDLED
from polarized_vae.recipes import resolve_config
from polarized_vae.support.errors import InputError, unknown_choice
from polarized_vae.support.progress import narrated
from polarized_vae.training.dataset import Dataset

logger = logging.getLogger("polarized_vae.experiments")

PARTS = ("train", "score", "ablations", "pages")
_VALIDATE_EVERY = 1000


def trained(dataset: Dataset, config: Config, runs: Path, name: str) -> tuple[PolarizedVAE, dict[str, Any]]:
    model, training = train_run(dataset, config, run_folder(runs, name, dataset, config))
    return model, {
        "config": config.model_dump(mode="json"),
        "machine": describe_machine(),
        "training": training,
    }


def run(snli: Snli, gum: Path, parts: list[str], runs: Path) -> None:
    for part in set(parts) - {*PARTS, *ABLATIONS}:
        raise unknown_choice("part", part, [*PARTS, *ABLATIONS])
    config = resolve_config("strong", settings={"training.validate_every": _VALIDATE_EVERY})
    if set(parts) - {"pages"}:
        dataset = english_dataset(snli, gum, config)
    if "train" in parts:
        model, result = trained(dataset, config, runs, "english")
        model.save_pretrained(BUNDLED["english"], overwrite=True)
        write_result(RESULTS / "training.json", result)
    if "score" in parts:
        scores = score_on_test(PolarizedVAE.from_pretrained("english"), snli, dataset.train.corpus.examples)
        write_result(RESULTS / "scores.json", scores)
    for name in ABLATIONS if "ablations" in parts else [part for part in parts if part in ABLATIONS]:
        logger.info("Ablation %s", name)
        model, result = trained(dataset, ablation_config(name), runs, name)
        write_result(RESULTS / "ablations" / f"{name}.json", result | score_on_dev(model, snli))
    if "pages" in parts:
        write_pages()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m experiments.english", description=__doc__)
    parser.add_argument("snli", type=Path, help="the folder of SNLI")
    parser.add_argument("gum", type=Path, help="the folder of GUM's {train,dev,test}.trees.gz")
    parser.add_argument(
        "parts", nargs="*", default=["train", "score", "pages"], help=f"of {PARTS}, or ablations by name"
    )
    parser.add_argument("--runs", type=Path, default=Path("runs/english"), help="where models are kept")
    arguments = parser.parse_args()
    try:
        with narrated():
            run(Snli(arguments.snli), arguments.gum, arguments.parts, arguments.runs)
    except InputError as error:
        parser.exit(2, f"Error: {error}\n")
