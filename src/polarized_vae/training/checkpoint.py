"""Everything that a run needs to go on, in one safetensors file.

The order of the data and all noise follow from the seed and the step, so no random state is stored.
"""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from polarized_vae.model.weights import load_weights, stored_weights
from polarized_vae.support.checksums import CHECKSUM, checksum, verify
from polarized_vae.support.errors import InputError
from polarized_vae.training.origin import Origin
from polarized_vae.training.run_state import RunState
from polarized_vae.training.step import Learner

FORMAT_VERSION = 1
_START_AGAIN = "start again with --overwrite in place of --resume"
_MOST_CHANGES_SHOWN = 8


def checkpoint_bytes(learner: Learner, state: RunState, origin: Origin) -> bytes:
    tensors = {f"weights.{name}": value for name, value in stored_weights(learner.objective).items()}
    for index, moments in learner.optimizer.state_dict()["state"].items():
        tensors |= {f"optimizer.{index}.{name}": value for name, value in moments.items()}
    tensors = {name: value.cpu().contiguous() for name, value in tensors.items()}
    metadata = {
        CHECKSUM: checksum(tensors),
        "format_version": str(FORMAT_VERSION),
        "state": json.dumps(asdict(state)),
        "origin": json.dumps(asdict(origin)),
    }
    return save(tensors, metadata)


def begun_with(path: Path) -> dict[str, Any]:
    """The run's stored configuration. Empty if there is none, or if `load_checkpoint` will refuse it."""
    try:
        with safe_open(path, "pt") as file:
            return dict(json.loads(file.metadata()["origin"])["config"])
    except (OSError, SafetensorError, LookupError, TypeError, ValueError):
        return {}


def load_checkpoint(path: Path, learner: Learner, origin: Origin) -> RunState:
    """Restores `learner`. Refuses a run of another `origin`, and says what differs."""
    try:
        with safe_open(path, "pt") as file:
            metadata = file.metadata()
            if (version := int(metadata["format_version"])) > FORMAT_VERSION:
                raise InputError(
                    f"{path} has the newer format {version}. Upgrade polarized-vae to resume it."
                )
            _refuse_changes(path, Origin(**json.loads(metadata["origin"])).changes(origin))
            # Cloned, as a tensor is otherwise a view of the file, which the next checkpoint replaces.
            tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
            verify(tensors, metadata.get(CHECKSUM))
            _restore(learner, tensors)
            return RunState(**json.loads(metadata["state"]))
    except InputError:
        raise
    except (OSError, SafetensorError, LookupError, TypeError, ValueError, RuntimeError) as error:
        raise InputError(
            f"{path} is damaged, or is not this model's checkpoint. Put back a copy, or {_START_AGAIN}."
        ) from error


def _refuse_changes(path: Path, changes: list[str]) -> None:
    if more := changes[_MOST_CHANGES_SHOWN:]:
        changes = [*changes[:_MOST_CHANGES_SHOWN], f"and {len(more)} more"]
    if changes:
        raise InputError(
            f"Cannot resume {path.parent}, as this changed: {'; '.join(changes)}. "
            f"Undo that, or {_START_AGAIN}."
        )


def _restore(learner: Learner, tensors: dict[str, Tensor]) -> None:
    parameters = learner.optimizer.param_groups[0]["params"]
    weights: dict[str, Tensor] = {}
    moments: dict[int, dict[str, Tensor]] = {}
    for key, value in tensors.items():
        kind, name = key.split(".", 1)
        if kind == "weights":
            weights[name] = value
        else:
            index, name = name.split(".")
            moments.setdefault(int(index), {})[name] = value
    for number, own in moments.items():
        # torch checks no shapes here, and its fused step would write past the end of a smaller tensor.
        if not own["exp_avg"].shape == own["exp_avg_sq"].shape == parameters[number].shape:
            raise ValueError(f"The moments of parameter {number} have another shape.")
    load_weights(learner.objective, weights)
    learner.optimizer.load_state_dict(learner.optimizer.state_dict() | {"state": moments})
