"""Every model that the paper's tables and figure need."""

from dataclasses import dataclass, field
from typing import Any

from polarized_vae.config import Config
from polarized_vae.recipes import resolve_config

STEPS = 1500
KL_WEIGHTS = (0.03, 0.1, 0.3, 1.0)
PAPERS_KL_WEIGHT = 0.3


@dataclass(frozen=True)
class Row:
    recipe: str
    settings: dict[str, Any] = field(default_factory=dict)

    def config(self, steps: int, seed: int) -> Config:
        """A run shorter than the paper's annealing anneals over its own length, to reach the full weight."""
        anneal = min(steps, resolve_config(self.recipe).training.kl_anneal_steps)
        training = {
            "max_steps": steps,
            "kl_anneal_steps": anneal,
            "seed": seed,
            "validate_every": -(-steps // 3),
        }
        return resolve_config(self.recipe, settings=self.settings | {"training": training})


def _proximity(name: str, margin: float, weights: tuple[float, float]) -> Row:
    """These compare whole posteriors, where cosine compares the samples drawn from them."""
    shared = {"proximity": name, "margin": margin, "compare": "means"}
    settings = {f"subspaces.*.{key}": value for key, value in shared.items()}
    return Row(
        "paper", settings | {"subspaces.semantics.weight": weights[0], "subspaces.syntax.weight": weights[1]}
    )


DSS_VAE = "dss-vae"
_DSS_SETTINGS = {
    "subspaces.*.size": 100,
    "subspaces.syntax.kl_weight": 2 * PAPERS_KL_WEIGHT,
    "decoder.word_dropout": 0.5,
}

TABLE_1 = {
    "standard": Row("standard"),
    DSS_VAE: Row("standard", _DSS_SETTINGS),
    "polarized": Row("paper"),
    "wo": Row("paper-wo"),
    "len": Row("paper-len"),
    "wo-len": Row("paper-wo-len"),
}

# The row for cosine is Table 1's `polarized`.
TABLE_2 = {
    "hellinger": _proximity("hellinger", 1.0, (200, 60)),
    "mmd": _proximity("mmd", 1.0, (200, 60)),
    "kl": _proximity("kl", 20.0, (2, 0.6)),
    "js": _proximity("js", 5.0, (8, 2.4)),
}


def figure_row(model: str, kl_weight: float) -> str:
    return model if kl_weight == PAPERS_KL_WEIGHT else f"{model}-kl-{kl_weight}"


FIGURE_2 = {
    figure_row(model, weight): Row(TABLE_1[model].recipe, {"subspaces.*.kl_weight": weight})
    for model in ("standard", "polarized")
    for weight in KL_WEIGHTS
    if weight != PAPERS_KL_WEIGHT
}

ROWS = TABLE_1 | TABLE_2 | FIGURE_2
COPIES = ("copy-text", "copy-syntax")
