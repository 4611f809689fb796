"""What the experiments on sound and images share: variants of a model, swaps, and judging their files."""

import argparse
import csv
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from experiments.commands import SEED, VARIANTS, trained
from experiments.results import write_page, write_result
from polarized_vae import PolarizedVAE

# Each has further subspaces, and settings.
RUNS = {name: ([], settings) for name, settings in VARIANTS.items()} | {
    "with-rest": (["rest=none"], ["subspaces.rest.independence=0"])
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
    for name in arguments.run or RUNS:
        further, settings = RUNS[name]
        subspaces = [f"{attribute}=label:{attribute}" for attribute in tables["train"].labels] + further
        files = tables["train"].file, tables["dev"].file
        model, record = trained(arguments.runs / name, *files, subspaces, settings)
        if arguments.train_only:
            continue
        record["examples"] = {split: len(table.paths) for split, table in tables.items()}
        record["test"] = scores(model, tables["test"], judges)
        write_result(experiment / f"results/{name}.json", record)
        if name == "default":
            draw(model, tables["test"], experiment / "swaps.png")
    write_page(experiment, RUNS)
