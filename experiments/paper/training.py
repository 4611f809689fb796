"""Training one row, from its last checkpoint if it has one."""

import json
from pathlib import Path
from typing import Any

from safetensors.torch import load_file

from experiments.paper.dss_vae import DssNetwork, DssObjective, linearise
from polarized_vae.config import Config, MiningConfig
from polarized_vae.criteria.tree import TreeShape
from polarized_vae.devices import resolve_device
from polarized_vae.model import PolarizedVAE
from polarized_vae.model.folder import WEIGHTS
from polarized_vae.training.api import training_arithmetic
from polarized_vae.training.dataset import Dataset
from polarized_vae.training.loop import Run, new_network
from polarized_vae.training.objective import Objective
from polarized_vae.training.run_folder import METRICS, RunFolder
from polarized_vae.training.team import Team


def train_row(
    dataset: Dataset, config: Config, path: Path, dss_vae: bool
) -> tuple[PolarizedVAE, dict[str, Any]]:
    """The best model on dev, and how its training went."""
    folder = RunFolder(path)
    with folder.claimed(resume=True, overwrite=False), training_arithmetic():
        if dss_vae:
            trees = linearise(TreeShape(dataset.train.corpus, MiningConfig(), None).brackets)
            objective = DssObjective(DssNetwork(dataset, trees, config), trees)
        else:
            objective = Objective(new_network(dataset, config))
        Run(objective, dataset, config, folder, Team(resolve_device()), resume=True).finish()
    objective.network.load_state_dict(load_file(path / WEIGHTS))
    history = [json.loads(line) for line in (path / METRICS).read_text().splitlines()]
    summary = {
        "steps": history[-1]["step"],
        "epochs": history[-1]["epoch"],
        "seconds": history[-1]["seconds"],
        "examples": len(dataset.train),
        "best_on_dev": min(history, key=lambda metrics: metrics["dev_loss"]),
    }
    return PolarizedVAE(config, dataset.vocabulary, objective.network), summary
