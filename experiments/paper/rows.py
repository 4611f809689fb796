"""Every model that the paper's tables and figure need."""

from dataclasses import dataclass, field
from typing import Any

from polarized_vae.config import Config
from polarized_vae.recipes import resolve_config

TABLE_1_STEPS, OTHER_STEPS = 2500, 750
KL_WEIGHTS = (0.03, 0.1, 0.3, 1.0)


@dataclass(frozen=True)
class Row:
    recipe: str
    settings: dict[str, Any] = field(default_factory=dict)
    steps: int = TABLE_1_STEPS

    def config(self, steps: int | None, seed: int) -> Config:
        """A run shorter than the paper's annealing anneals over its own length, to reach the full weight."""
        steps = steps or self.steps
        anneal = min(steps, resolve_config(self.recipe).training.kl_anneal_steps)
        training = {"max_steps": steps, "kl_anneal_steps": anneal, "seed": seed, "validate_every": 1000}
        return resolve_config(self.recipe, settings=self.settings | {"training": training})


def _proximity(name: str, spread: float, margin: float) -> Row:
    """`spread` is the function's mean distance between unrelated dev sentences in the cosine model.

    Cosine's own is 0.5, so weights divided by twice the spread pull as hard as cosine's do.
    """
    settings = {
        f"subspaces.{subspace}": {
            "proximity": name,
            "margin": margin,
            "weight": round(cosine.weight * 0.5 / spread, 3),
            "compare": "means",  # these functions take the variances into account themselves
        }
        for subspace, cosine in resolve_config("paper").subspaces.items()
    }
    return Row("paper", settings, OTHER_STEPS)


def figure_row(model: str, kl_weight: float) -> str:
    return "cosine" if (model, kl_weight) == ("polarized", 0.3) else f"{model}-kl-{kl_weight}"


DSS_VAE = "dss-vae"

TABLE_1 = {
    "standard": Row("standard"),
    DSS_VAE: Row(
        "standard", {"subspaces.*.size": 100, "subspaces.syntax.kl_weight": 0.6, "decoder.word_dropout": 0.5}
    ),
    "polarized": Row("paper"),
    "wo": Row("paper-wo"),
    "len": Row("paper-len"),
    "wo-len": Row("paper-wo-len"),
}

# An unbounded function gets a margin of half its spread. A hinge that never switched off would reward ever
# narrower posteriors.
TABLE_2 = {
    "cosine": Row("paper", steps=OTHER_STEPS),
    "hellinger": _proximity("hellinger", spread=1.0, margin=1),
    "mmd": _proximity("mmd", spread=0.6, margin=1),
    "kl": _proximity("kl", spread=200, margin=100),
    "js": _proximity("js", spread=60, margin=30),
}

FIGURE_2 = {
    figure_row(model, weight): Row(TABLE_1[model].recipe, {"subspaces.*.kl_weight": weight}, OTHER_STEPS)
    for model in ("standard", "polarized")
    for weight in KL_WEIGHTS
}

TRANSFER_ROWS = TABLE_1 | TABLE_2
ROWS = TRANSFER_ROWS | FIGURE_2
COPIES = ("copy-text", "copy-syntax")
