"""The files and folders that a configuration names."""

from collections.abc import Callable
from pathlib import Path

from polarized_vae.config import Config
from polarized_vae.support.errors import InputError
from polarized_vae.support.local_paths import cache_entry, from_alias, to_alias

_NAME_FILES = ("pairs", "score", "embedding")
_PRETRAINED_PARTS = {"pretrained": ("backbone", "sentence_encoder", "check"), "embeddings": ("backbone",)}


def with_paths(config: Config, change: Callable[[Path], Path]) -> Config:
    """With `change` applied to each criterion's file and parser folder, and to each pretrained part."""
    subspaces = {}
    for name, own in config.subspaces.items():
        criterion, mining = own.criterion, own.mining
        kind, _, argument = (part.strip() for part in criterion.partition(":"))
        if kind in _NAME_FILES and (changed := change(Path(argument))) != Path(argument):
            criterion = f"{kind}:{changed}"
        if mining.parser:
            mining = mining.model_copy(update={"parser": change(mining.parser)})
        subspaces[name] = own.model_copy(update={"criterion": criterion, "mining": mining})
    return _with_parts(config.model_copy(update={"subspaces": subspaces}), change)


def with_local_paths(config: Config, folder: Path) -> Config:
    """With its aliases followed. A pretrained part whose alias is unknown here has to be in `folder`."""

    def part(alias: Path) -> Path:
        # Its bare name would be taken for an id on the Hub, which may be another model.
        if not cache_entry(alias) or (path := from_alias(alias)).is_absolute():
            return alias
        if not (copy := folder.absolute() / path.name).exists():
            raise InputError(
                f"{folder} was trained on the local '{path.name}', which is not stored with it. "
                f"Copy that to {copy}, or give its path in config.json."
            )
        return copy

    return with_paths(_with_parts(config, part), from_alias)


def alias_entries(config: Config) -> list[str]:
    """The entries of the cache that a stored `config` refers to."""
    entries: list[str | None] = []

    def note(path: Path) -> Path:
        entries.append(cache_entry(to_alias(path)))
        return path

    with_paths(config, note)
    return list(filter(None, entries))


def without_folders(config: Config) -> Config:
    """With each absolute path cut to its last name."""
    return with_paths(
        config, lambda path: Path(path.name) if path.is_absolute() or str(path)[0] == "~" else path
    )


def _with_parts(config: Config, change: Callable[[Path], Path]) -> Config:
    for name, keys in _PRETRAINED_PARTS.items():
        if section := getattr(config, name):
            paths = {key: Path(given) for key in keys if (given := getattr(section, key))}
            changed = {key: str(new) for key, path in paths.items() if (new := change(path)) != path}
            config = config.model_copy(update={name: section.model_copy(update=changed)})
    return config
