"""Everything that a run needs to go on, in one safetensors file."""

import json
import math
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from polarized_vae.config import Config
from polarized_vae.errors import InputError
from polarized_vae.training.step import Learner

FORMAT_VERSION = 1

# A resumed run may be given more, or less, to do.
_MAY_CHANGE = {"training": {"epochs", "min_steps", "max_steps", "max_minutes", "validate_every"}}


@dataclass
class RunState:
    settings: dict[str, Any]  # what must stay the same for the run to go on, by dotted key
    step: int = 0
    seconds: float = 0.0
    best_loss: float = math.inf
    history: list[dict[str, Any]] = field(default_factory=list)


def lasting_settings(config: Config, data: str, processes: int) -> dict[str, Any]:
    flat = _flat(config.model_dump(mode="json", exclude=_MAY_CHANGE))
    return flat | {
        "the order of subspaces": list(config.subspaces),
        "the data": data,
        "the number of processes": processes,
    }


def checkpoint_bytes(learner: Learner, state: RunState) -> bytes:
    tensors = {f"weights.{name}": value for name, value in learner.objective.state_dict().items()}
    for index, moments in learner.optimizer.state_dict()["state"].items():
        tensors |= {f"optimizer.{index}.{name}": value for name, value in moments.items()}
    metadata = {"format_version": str(FORMAT_VERSION), "state": json.dumps(asdict(state))}
    return save({name: value.cpu().contiguous() for name, value in tensors.items()}, metadata)


def read_checkpoint(path: Path, settings: dict[str, Any]) -> tuple[RunState, dict[str, Tensor]]:
    """Refuses a checkpoint that was made with other `settings`, and says which."""
    try:
        with safe_open(path, "pt") as file:
            if int(file.metadata()["format_version"]) > FORMAT_VERSION:
                raise InputError(f"{path} has a newer format. Upgrade polarized-vae to resume it.")
            state = RunState(**json.loads(file.metadata()["state"]))
            tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118 (not a dict)
    except (OSError, SafetensorError, KeyError, TypeError):
        raise InputError(f"{path} is damaged. Start again with --overwrite in place of --resume.") from None
    changes = [
        key if key == "the data" else f"{key} (was {state.settings.get(key)}, now {settings.get(key)})"
        for key in state.settings | settings
        if state.settings.get(key) != settings.get(key)
    ]
    if changes:
        raise InputError(
            f"Cannot resume {path.parent}, as this changed: {'; '.join(changes)}. Undo that, or start anew."
        )
    return state, tensors


def restore(learner: Learner, tensors: dict[str, Tensor]) -> None:
    weights: dict[str, Tensor] = {}
    moments: dict[int, dict[str, Tensor]] = {}
    for key, value in tensors.items():
        kind, name = key.split(".", 1)
        if kind == "weights":
            weights[name] = value
        else:
            index, name = name.split(".")
            moments.setdefault(int(index), {})[name] = value
    learner.objective.load_state_dict(weights)
    learner.optimizer.load_state_dict(learner.optimizer.state_dict() | {"state": moments})


def _flat(values: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in values.items():
        flat |= _flat(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
    return flat
