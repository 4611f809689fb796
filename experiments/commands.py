"""Training as a user would, with a record of the command and of how it went."""

import json
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from experiments.machine import describe_machine
from polarized_vae import PolarizedVAE, train
from polarized_vae.training.run_folder import METRICS

SEED = 0
NO_PROXIMITY = "subspaces.*.weight=0"


def trained(
    out: Path,
    data: Path,
    dev: Path,
    subspaces: Sequence[str],
    settings: Sequence[str] = (),
    exclude: Sequence[Path] = (),
) -> tuple[PolarizedVAE, dict[str, Any]]:
    """A finished run in `out` is not trained again."""
    model = train(
        data,
        dev=dev,
        exclude=exclude,
        subspaces=subspaces,
        settings=settings,
        seed=SEED,
        out=out,
        resume=True,
    )
    excluded = [str(path.relative_to(data.parent)) for path in exclude]
    repeated = {"--exclude": excluded, "--subspace": subspaces, "--set": settings}
    flags = [word for flag, values in repeated.items() for value in values for word in (flag, value)]
    words = ["pvae", "train", data.name, "--dev", dev.name, *flags, "--seed", str(SEED), "--out", out.name]
    last = json.loads((out / METRICS).read_text().splitlines()[-1])
    return model, {
        "command": shlex.join(words),
        "seed": SEED,
        "machine": describe_machine(),
        "config": model.config.model_dump(mode="json"),
        "steps": last["step"],
        "seconds": last["seconds"],
    }
