"""The four systems' outputs for SNLI's test pairs, and the study drawn from them."""

import json
import logging
from collections.abc import Iterable, Iterator
from pathlib import Path

from experiments.paper.dss_vae import dss_objective
from experiments.paper.rows import DSS_VAE, TABLE_1
from experiments.snli import Snli
from experiments.training import polarized_objective, run_folder, train_run
from polarized_vae import PolarizedVAE
from polarized_vae.study import Study

logger = logging.getLogger("polarized_vae.experiments")

ROWS = {"standard": polarized_objective, DSS_VAE: dss_objective, "polarized": polarized_objective}
PAIRS = 200  # of the test pairs, which are in random order: enough to draw 100 on which the systems differ


def prepare(path: Path, snli_folder: Path, runs: Path, steps: int, seed: int) -> None:
    """Writes the study, with its pairs and outputs beside it."""
    snli, folder = Snli(snli_folder), path.parent
    pairs = snli.transfer_pairs("test")
    texts, exemplars = pairs.texts[:PAIRS], pairs.exemplars[:PAIRS]
    folder.mkdir(parents=True, exist_ok=True)
    rows = ({"text": text, "syntax": exemplar} for text, exemplar in zip(texts, exemplars, strict=True))
    _write_lines(folder / "pairs.jsonl", map(json.dumps, rows))
    systems = {}
    for name, model in _models(snli, runs, steps, seed):
        systems[name] = folder / f"{name}.txt"
        _write_lines(systems[name], model.transfer(texts, syntax=exemplars))
    Study.create(path, folder / "pairs.jsonl", systems, seed=seed)


def _models(snli: Snli, runs: Path, steps: int, seed: int) -> Iterator[tuple[str, PolarizedVAE]]:
    """In the folders of `make reproduce`, so that neither command trains what the other has."""
    for name, objective in ROWS.items():
        logger.info("Model %s", name)
        config = TABLE_1[name].config(steps, seed)
        dataset = snli.dataset(config)
        yield name, train_run(dataset, config, run_folder(runs, name, dataset, config), objective)[0]
    yield "bundled", PolarizedVAE.from_pretrained("english")


def _write_lines(path: Path, lines: Iterable[str]) -> None:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
