"""The files that a configuration's criteria name."""

from collections.abc import Callable
from pathlib import Path

from polarized_vae.config import Config

_NAME_FILES = ("pairs", "score", "embedding")


def with_paths(config: Config, change: Callable[[Path], Path]) -> Config:
    """With `change` applied to each criterion's file and parser folder."""
    subspaces = {}
    for name, own in config.subspaces.items():
        criterion, mining = own.criterion, own.mining
        kind, _, argument = (part.strip() for part in criterion.partition(":"))
        if kind in _NAME_FILES and (changed := change(Path(argument))) != Path(argument):
            criterion = f"{kind}:{changed}"
        if mining.parser:
            mining = mining.model_copy(update={"parser": change(mining.parser)})
        subspaces[name] = own.model_copy(update={"criterion": criterion, "mining": mining})
    return config.model_copy(update={"subspaces": subspaces})


def without_folders(config: Config) -> Config:
    """With each absolute path cut to its last name."""
    return with_paths(config, lambda path: Path(path.name) if path.is_absolute() else path)
