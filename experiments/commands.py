"""Training as a user would, with a record of the command and of how it went."""

import argparse
import json
import shlex
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from experiments.machine import describe_machine
from polarized_vae import PolarizedVAE, train
from polarized_vae.training.run_folder import METRICS

SEED = 0

# A criterion acts in two ways: through its loss, and by having an example decoded from a positive's code.
_NO_PROXIMITY = "subspaces.*.weight=0"
VARIANTS = {
    "default": [],
    "no-proximity": [_NO_PROXIMITY],
    "neither": [_NO_PROXIMITY, "subspaces.*.from_positive=0"],
}


def trained(
    out: Path,
    data: Path,
    dev: Path,
    subspaces: Sequence[str],
    settings: Sequence[str] = (),
    exclude: Sequence[Path] = (),
    recipe: str | None = None,
) -> tuple[PolarizedVAE, dict[str, Any]]:
    """A finished run in `out` is not trained again, and an interrupted one goes on."""
    asked = {"dev": dev, "exclude": exclude or None, "subspaces": subspaces, "settings": settings}
    model = train(data, **asked, recipe=recipe, seed=SEED, out=out, resume=True)
    excluded = [str(path.relative_to(data.parent)) for path in exclude]
    repeated = {
        "--recipe": [recipe] if recipe else [],
        "--exclude": excluded,
        "--subspace": subspaces,
        "--set": settings,
    }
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


def experiment_parser(folder: Path, about: str | None, runs: Collection[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"python -m experiments.{folder.name}", description=about)
    parser.add_argument("--run", action="append", choices=runs, help="only this one; repeatable")
    parser.add_argument("--runs", type=Path, default=Path("runs", folder.name), help="where models are kept")
    parser.add_argument("--train-only", action="store_true", help="leave test unscored")
    return parser
