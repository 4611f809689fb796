"""Named recipes, and how files and flags are laid over them to give a configuration."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import yaml

from polarized_vae.config import Config
from polarized_vae.errors import InputError, unknown_choice

DEFAULT_RECIPE = "strong"
_FOLDER = Path(__file__).parent
_KINDRED = ({"meaning", "entailment", "overlap"}, {"tree", "length"})

Values = dict[str, Any]


def recipe_names() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.yaml"))


def resolve_config(
    recipe: str | None = None,
    file: Path | None = None,
    subspaces: Mapping[str, str] | Iterable[str] | None = None,
    settings: Mapping[str, Any] | Iterable[str] | None = None,
) -> Config:
    """A recipe or a YAML file, then `subspaces` (NAME=CRITERION), then `settings` (DOTTED.KEY=VALUE)."""
    if recipe and file:
        raise InputError(
            f"Give a recipe or a configuration file, not both. {file} can say 'extends: {recipe}'."
        )
    values = _read(file) if file else _recipe(recipe or DEFAULT_RECIPE)
    if subspaces:
        criteria = subspaces if isinstance(subspaces, Mapping) else assignments(subspaces, "NAME=CRITERION")
        known = Config.parse(values).model_dump()["subspaces"] if values.get("subspaces") else {}
        values["subspaces"] = {name: _subspace(known, name, criteria[name]) for name in criteria}
        for second in [own for own in values["subspaces"].values() if own.get("memory")][1:]:
            second["memory"] = None
    for key, value in parse_settings(settings).items():
        values = _set(values, key, value)
    return Config.parse(values)


def assignments(items: Iterable[str], form: str) -> dict[str, str]:
    """Flags of the shape `form` (LEFT=RIGHT) as a mapping. Refuses other shapes, and repeats."""
    found: dict[str, str] = {}
    for item in items:
        key, equals, value = (part.strip() for part in item.partition("="))
        if not key or not equals:
            raise InputError(f"'{item}' is not of the form {form}.")
        if key in found:
            raise InputError(f"'{key}' is given twice. Keep one.")
        found[key] = value
    return found


def parse_settings(settings: Mapping[str, Any] | Iterable[str] | None) -> Values:
    if isinstance(settings, Mapping):
        return dict(settings)
    return {key: _yaml(value, key) for key, value in assignments(settings or (), "KEY=VALUE").items()}


def _subspace(known: Values, name: str, criterion: str) -> Values:
    """Settings come from the recipe's subspace with this criterion, a kindred one or this name."""
    by_criterion = {subspace["criterion"]: subspace for subspace in known.values()}
    if criterion in by_criterion:
        return dict(by_criterion[criterion])
    kindred = [own for own in by_criterion if any({own, criterion} <= kin for kin in _KINDRED)]
    first = next(iter(known.values()), {}) | {"memory": None}
    model: Values = by_criterion[kindred[0]] if kindred else known.get(name, first)
    return {**model, "criterion": criterion, "mining": {}}


def _set(values: Values, key: str, value: Any) -> Values:
    path = key.split(".")
    if path[0] == "subspaces" and len(path) > 2 and isinstance(values.get("subspaces"), dict):
        if path[1] == "*":
            for name in values["subspaces"]:
                values = _set(values, ".".join(["subspaces", str(name), *path[2:]]), value)
            return values
        if path[1] not in values["subspaces"]:
            raise unknown_choice("subspace", path[1], map(str, values["subspaces"]))
    for part in reversed(path):
        value = {part: value}
    return _merged(values, value)


def _recipe(name: str) -> Values:
    if name not in recipe_names():
        raise unknown_choice("recipe", name, recipe_names())
    return _read(_FOLDER / f"{name}.yaml")


def _read(file: Path) -> Values:
    try:
        values = _yaml(file.read_bytes(), str(file))
    except OSError as error:
        raise InputError(f"Cannot read the configuration {file}: {error.strerror}. Check the path.") from None
    if not isinstance(values, dict):
        raise InputError(f"{file} holds no settings. Write 'key: value' lines, such as 'extends: paper'.")
    parent = values.pop("extends", None)
    return _merged(_recipe(str(parent)), values) if parent else values


def _yaml(source: str | bytes, where: str) -> Any:
    try:
        return yaml.safe_load(source)
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"{where} is not valid YAML: {' '.join(str(error).split())}") from None


def _merged(base: Any, changes: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    return base | {key: _merged(base.get(key), value) for key, value in changes.items()}
