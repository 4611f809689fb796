"""How far a run has come."""

from dataclasses import dataclass, field
from typing import Any

from polarized_vae.config import TrainingConfig

_LOSSES = ("train_loss", "train_reconstruction")


@dataclass
class RunState:
    step: int = 0
    seconds: float = 0.0
    best_step: int | None = None  # of the model in the folder, once that has been validated
    best_loss: float | None = None
    history: list[dict[str, Any]] = field(default_factory=list)  # a row for each validation
    sums: dict[str, float] = field(default_factory=dict)  # over the steps since the last one

    @property
    def at_its_best(self) -> bool:
        """Whether the present weights are those to keep as the model. Before a validation, any are."""
        return self.best_step in (None, self.step)

    def add_up(self, losses: list[list[float]], seconds: float) -> None:
        """Step by step, so that the sums do not depend on where checkpoints fall."""
        rows = [{"steps": 1.0, **dict(zip(_LOSSES, row, strict=True))} for row in losses]
        for row in (*rows, {"seconds": seconds}):
            self.sums |= {name: self.sums.get(name, 0.0) + value for name, value in row.items()}

    def note_validation(self, scores: dict[str, Any], anchors_per_step: float) -> None:
        best = self.best_loss is None or scores["dev_loss"] < self.best_loss
        if best:
            self.best_step, self.best_loss = self.step, scores["dev_loss"]
        self.history.append(
            {
                "step": self.step,
                "seconds": self.seconds,
                "anchors_per_second": self.sums["steps"] * anchors_per_step / self.sums["seconds"],
                **{name: self.sums[name] / self.sums["steps"] for name in _LOSSES},
                "best": best,
                **scores,
            }
        )
        self.sums = {}

    def out_of_patience(self, config: TrainingConfig) -> bool:
        """Dev is scored at the full KL weight, so a validation counts only once annealing has ended."""
        if config.patience is None or self.best_step is None:
            return False
        since = max(self.best_step + 1, config.kl_anneal_steps)
        return sum(row["step"] >= since for row in self.history) >= config.patience
