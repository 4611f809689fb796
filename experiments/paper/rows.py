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


def _proximity(name: str, spread: float, semantics_margin: float, syntax_margin: float) -> Row:
    """`spread` is the function's mean distance between unrelated dev sentences in the cosine model.

    Cosine's own is 0.5, so weights divided by twice the spread pull as hard as cosine's do.
    """
    cosine = resolve_config("paper").subspaces
    settings = {
        f"subspaces.{subspace}": {
            "proximity": name,
            "margin": margin,
            "weight": round(cosine[subspace].weight * 0.5 / spread, 3),
            "compare": "means",  # these functions take the variances into account themselves
        }
        for subspace, margin in {"semantics": semantics_margin, "syntax": syntax_margin}.items()
    }
    # The nearest negatives lie nearer than an entailment, and these functions escape that by collapsing.
    settings["subspaces.semantics"]["negatives_from"] = "random"
    return Row("paper", settings, OTHER_STEPS)


def figure_row(model: str, kl_weight: float) -> str:
    return "cosine" if (model, kl_weight) == ("polarized", 0.3) else f"{model}-kl-{kl_weight}"


def result_name(row: str, seed: int) -> str:
    return f"{row}-seed-{seed}" if seed else row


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
    "wo-bleu": Row("paper", {"subspaces.semantics.criterion": "overlap"}),
    "wo-len-bleu": Row("paper-len", {"subspaces.semantics.criterion": "overlap"}),
}

# Margins were chosen on dev. A wide one buys a richer code here, so syntax gets a narrow one.
TABLE_2 = {
    "cosine": Row("paper", steps=OTHER_STEPS),
    "hellinger": _proximity("hellinger", spread=1.0, semantics_margin=1, syntax_margin=0.2),
    "mmd": _proximity("mmd", spread=0.6, semantics_margin=0.3, syntax_margin=0.15),
    "kl": _proximity("kl", spread=200, semantics_margin=100, syntax_margin=8),
    "js": _proximity("js", spread=60, semantics_margin=30, syntax_margin=2.5),
}

FIGURE_2 = {
    figure_row(model, weight): Row(TABLE_1[model].recipe, {"subspaces.*.kl_weight": weight}, OTHER_STEPS)
    for model in ("standard", "polarized")
    for weight in KL_WEIGHTS
}

TRANSFER_ROWS = TABLE_1 | TABLE_2
ROWS = TRANSFER_ROWS | FIGURE_2
SEEDS = dict.fromkeys((DSS_VAE, "polarized", "wo"), (0, 1, 2))  # the other rows have 0 alone
COPIES = ("copy-text", "copy-syntax")
