"""Train on the STS benchmark with and without proximity losses, score both, and write docs/similarity.md.

A run that is finished in --runs is not trained again, and one that was interrupted goes on.
"""

import argparse
import json
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

from experiments.machine import describe_machine
from experiments.results import write_result
from experiments.stsb.page import RESULTS, write_page
from experiments.stsb.scoring import score_model, score_tfidf
from polarized_vae import PolarizedVAE
from polarized_vae.data import corpus_from
from polarized_vae.errors import InputError, unknown_choice
from polarized_vae.training.run_folder import METRICS

SEED = 0
RUNS = {"polarized": [], "plain": ["--set", "subspaces.*.weight=0"]}
PARTS = (*RUNS, "tfidf", "page")
SPLITS = ("train", "dev", "test")


def arguments_of(run: str, folder: Path, out: Path) -> list[str]:
    train, dev, test = (str(folder / f"{split}.csv") for split in SPLITS)
    subspaces = ["--subspace", "semantics=score:score", "--subspace", "form=length"]
    held_out = ["--dev", dev, "--exclude", test]
    return ["train", train, *subspaces, *held_out, *RUNS[run], "--seed", str(SEED), "--out", str(out)]


def trained(run: str, folder: Path, out: Path) -> tuple[PolarizedVAE, dict[str, Any]]:
    command = [sys.executable, "-m", "polarized_vae", *arguments_of(run, folder, out), "--resume"]
    if status := subprocess.run(command, check=False).returncode:
        sys.exit(status)
    model = PolarizedVAE.from_pretrained(out)
    history = [json.loads(line) for line in (out / METRICS).read_text().splitlines()]
    return model, {
        "command": shlex.join(["pvae", *arguments_of(run, Path(), Path(run))]),
        "seed": SEED,
        "machine": describe_machine(),
        "config": model.config.model_dump(mode="json"),
        "steps": history[-1]["step"],
        "seconds": history[-1]["seconds"],
        "best_step": min(history, key=lambda metrics: metrics["dev_loss"])["step"],
    }


def main(folder: Path, parts: list[str], runs: Path) -> None:
    for part in set(parts) - set(PARTS):
        raise unknown_choice("part", part, PARTS)
    if set(parts) - {"page"}:
        whole, dev, test = (corpus_from(folder / f"{split}.csv") for split in SPLITS)
        scored = {"dev": dev, "test": test}
    for run in (run for run in RUNS if run in parts):
        model, result = trained(run, folder, runs / run)
        scores = {split: score_model(model, corpus) for split, corpus in scored.items()}
        write_result(RESULTS / f"{run}.json", result | scores)
    if "tfidf" in parts:
        train = whole.without([*dev.examples, *test.examples])
        scores = {split: score_tfidf(train, corpus) for split, corpus in scored.items()}
        sizes = {"released": whole, "train": train, **scored}
        command = "python -m experiments.stsb FOLDER tfidf"
        pairs = {name: len(corpus.pairs) for name, corpus in sizes.items()}
        write_result(RESULTS / "tfidf.json", {"command": command, "pairs": pairs, **scores})
    if "page" in parts:
        write_page()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m experiments.stsb", description=__doc__)
    parser.add_argument(
        "folder", type=Path, help="holds {train,dev,test}.csv: two sentences and a score a row"
    )
    parser.add_argument("parts", nargs="*", default=PARTS, help=f"of {', '.join(PARTS)}")
    parser.add_argument("--runs", type=Path, default=Path("runs/stsb"), help="where models are kept")
    arguments = parser.parse_args()
    try:
        main(arguments.folder, arguments.parts, arguments.runs)
    except InputError as error:
        parser.exit(2, f"Error: {error}\n")
