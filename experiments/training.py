"""Training one model, from its last checkpoint if it has one."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from safetensors.torch import load_file

from polarized_vae.config import Config
from polarized_vae.model import PolarizedVAE
from polarized_vae.model.folder import WEIGHTS
from polarized_vae.support.arithmetic import training_arithmetic
from polarized_vae.support.cache import fingerprint
from polarized_vae.support.devices import resolve_device
from polarized_vae.training.dataset import Dataset
from polarized_vae.training.loop import Run, new_network
from polarized_vae.training.objective import Objective
from polarized_vae.training.process_group import ProcessGroup
from polarized_vae.training.run_folder import METRICS, RunFolder


def run_folder(runs: Path, name: str, dataset: Dataset, config: Config) -> Path:
    """Other settings or other data get another folder."""
    return runs / f"{name}-{fingerprint(config.stored(), dataset.fingerprint())[:8]}"


def polarized_objective(dataset: Dataset, config: Config) -> Objective:
    return Objective(new_network(dataset, config))


def train_run(
    dataset: Dataset,
    config: Config,
    path: Path,
    new_objective: Callable[[Dataset, Config], Objective] = polarized_objective,
) -> tuple[PolarizedVAE, dict[str, Any]]:
    """The best model on dev, and how its training went."""
    folder = RunFolder(path, resume=True)
    with folder.claimed(), training_arithmetic(resolve_device()):
        objective = new_objective(dataset, config)
        Run(
            objective, dataset, config, folder, ProcessGroup(resolve_device(network=objective)), resume=True
        ).finish()
    objective.network.load_state_dict(load_file(path / WEIGHTS))
    history = [json.loads(line) for line in (path / METRICS).read_text().splitlines()]
    summary = {
        "steps": history[-1]["step"],
        "epochs": history[-1]["epoch"],
        "seconds": history[-1]["seconds"],
        "examples": len(dataset.train),
        "best_on_dev": min(history, key=lambda metrics: metrics["dev_loss"]),
    }
    return PolarizedVAE(config, dataset.codec, objective.network), summary
