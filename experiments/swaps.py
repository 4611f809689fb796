"""What the experiments on sound and images share: variants of a model, swaps, and judging their files."""

import argparse
import csv
import json
import shlex
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from experiments.machine import describe_machine
from experiments.results import read_results, template, write_result
from polarized_vae import PolarizedVAE, train
from polarized_vae.training.run_folder import METRICS

SEED = 0
DOCS = Path(__file__).parents[1] / "docs"
_DRAWN = ("default",)
_NO_PROXIMITY, _OWN_CODES = "subspaces.*.weight=0", "subspaces.*.from_positive=0"
# Each has a title, further subspaces, and settings.
VARIANTS: dict[str, tuple[str, list[str], list[str]]] = {
    "default": ("the recipe as it is", [], []),
    "no-proximity": ("no proximity losses", [], [_NO_PROXIMITY]),
    "own-codes": ("no decoding from positives", [], [_OWN_CODES]),
    "neither": ("neither: a plain VAE", [], [_NO_PROXIMITY, _OWN_CODES]),
    "with-rest": ("the recipe, and a subspace `rest=none`", ["rest=none"], []),
}


@dataclass(frozen=True)
class Table:
    file: Path
    paths: list[Path]
    labels: dict[str, np.ndarray]  # by attribute

    @classmethod
    def write(cls, file: Path, rows: list[dict[str, str]]) -> "Table":
        with file.open("w", newline="") as stream:
            writer = csv.DictWriter(stream, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        labels = {name: np.array([row[name] for row in rows]) for name in rows[0] if name != "path"}
        return cls(file, [file.parent / row["path"] for row in rows], labels)

    def exemplars(self) -> np.ndarray:
        """For each row, a random one that differs from it in every attribute."""
        rng = np.random.default_rng(SEED)
        differs = np.all([own[:, None] != own for own in self.labels.values()], axis=0)
        return np.array([rng.choice(np.flatnonzero(row)) for row in differs])


class Judges:
    """A classifier for each attribute, fitted to real training files. They share nothing with the model."""

    def __init__(
        self, training: Table, measure: Callable[[Path], np.ndarray], classifiers: dict[str, BaseEstimator]
    ) -> None:
        self._measure = measure
        measured = self.measure(training.paths)
        self._fitted = {name: own.fit(measured, training.labels[name]) for name, own in classifiers.items()}

    def measure(self, paths: Sequence[Path]) -> np.ndarray:
        return np.stack([self._measure(path) for path in paths])

    def measure_outputs(self, model: PolarizedVAE, outputs: Sequence[np.ndarray]) -> np.ndarray:
        """Outputs are written as files and read back, so the judges get what a user would."""
        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(folder, f"{number}{model.suffix}") for number in range(len(outputs))]
            for path, output in zip(paths, outputs, strict=True):
                path.write_bytes(model.to_bytes(output))
            return self.measure(paths)

    def accuracy(self, measured: np.ndarray, labels: dict[str, np.ndarray]) -> dict[str, float]:
        right = {name: judge.predict(measured) == labels[name] for name, judge in self._fitted.items()}
        return {name: float(own.mean()) for name, own in right.items()} | {
            "all": float(np.all(list(right.values()), axis=0).mean())
        }


def trained(variant: str, tables: dict[str, Table], runs: Path) -> tuple[PolarizedVAE, dict[str, Any]]:
    """A finished run in `runs` is not trained again."""
    _, further, settings = VARIANTS[variant]
    subspaces, out = [f"{name}=label:{name}" for name in tables["train"].labels] + further, runs / variant
    data, dev = tables["train"].file, tables["dev"].file
    model = train(data, dev=dev, subspaces=subspaces, settings=settings, seed=SEED, out=out, resume=True)
    flags = [("--subspace", each) for each in subspaces] + [("--set", each) for each in settings]
    words = ["pvae", "train", data.name, "--dev", dev.name, *sum(flags, ()), "--seed", str(SEED)]
    last = json.loads((out / METRICS).read_text().splitlines()[-1])
    return model, {
        "command": shlex.join([*words, "--out", variant]),
        "seed": SEED,
        "machine": describe_machine(),
        "config": model.config.model_dump(mode="json"),
        "steps": last["step"],
        "seconds": last["seconds"],
        "examples": {name: len(table.paths) for name, table in tables.items()},
    }


def scores(model: PolarizedVAE, table: Table, judges: Judges) -> dict[str, Any]:
    """Each row is a source once for each attribute, which it takes from its exemplar."""
    others, real, swaps = table.exemplars(), judges.measure(table.paths), {}
    for name, labels in table.labels.items():
        outputs = model.transfer(table.paths, **{name: [table.paths[other] for other in others]})
        wanted = table.labels | {name: labels[others]}
        swaps[name] = judges.accuracy(judges.measure_outputs(model, outputs), wanted)
    rebuilt = judges.measure_outputs(model, model.reconstruct(table.paths))
    return {
        "real": judges.accuracy(real, table.labels),
        "swaps": swaps,
        "reconstruction_error": float(np.sqrt(np.mean((rebuilt - real) ** 2))),
        "error_of_the_mean": float(np.sqrt(real.var(0).mean())),
    }


def run(
    experiment: Path,
    tables: dict[str, Table],
    judges: Judges,
    draw: Callable[[PolarizedVAE, Table, Path], None],
    arguments: argparse.Namespace,
) -> None:
    for variant in arguments.variant or VARIANTS:
        model, result = trained(variant, tables, arguments.runs)
        result |= {split: scores(model, tables[split], judges) for split in ("dev", "test")}
        write_result(experiment / "results" / f"{variant}.json", result)
        if variant in _DRAWN:
            draw(model, tables["test"], DOCS / f"{page_file(experiment).stem}-{variant}.png")
    page_file(experiment).write_text(page(experiment), encoding="utf-8")


def page_file(experiment: Path) -> Path:
    return DOCS / f"{experiment.name.replace('_', '-')}.md"


def page(experiment: Path) -> str:
    results = read_results(experiment / "results")
    return template(experiment / "page.md.jinja").render(results=results, variants=VARIANTS)


def add_options(parser: argparse.ArgumentParser, runs: str) -> None:
    parser.add_argument("--variant", action="append", choices=VARIANTS, help="only this one; repeatable")
    parser.add_argument("--runs", type=Path, default=Path(runs), help="where data and models are kept")
