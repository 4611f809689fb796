"""Named recipes, and how files and flags are laid over them to give a configuration."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from polarized_vae.config import Config
from polarized_vae.recipes.bounded_yaml import MAX_BYTES, load_yaml
from polarized_vae.recipes.choosing import (
    DataProfile,
    Values,
    chosen_recipe,
    for_medium,
    has_labels,
    sized,
    subspaces_for,
)
from polarized_vae.support.errors import InputError, unknown_choice

_FOLDER = Path(__file__).parent
_ANY_DATA = DataProfile()

_FINE_TUNING_RATE = 0.25  # of the learning rate that the model was trained with
_FINE_TUNING = {
    "epochs": 3,
    "min_steps": 300,
    "max_steps": None,
    "max_minutes": None,
    "patience": 3,
    "kl_anneal_steps": 0,
    "validate_every": 100,
}


def recipe_names() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.yaml"))


def resolve_config(
    recipe: str | None = None,
    file: Path | None = None,
    subspaces: Mapping[str, str] | Iterable[str] | None = None,
    settings: Mapping[str, Any] | Iterable[str] | None = None,
    data: DataProfile = _ANY_DATA,
) -> Config:
    """A recipe or a YAML file, then `subspaces` (NAME=CRITERION), then `settings` (DOTTED.KEY=VALUE)."""
    if recipe and file:
        raise InputError(
            f"Give a recipe or a configuration file, not both. {file} can say 'extends: {recipe}'."
        )
    criteria = assignments(subspaces or (), "NAME=CRITERION")
    values = _read(file) if file else _recipe(chosen_recipe(recipe, data, criteria))
    by_criterion, by_size = values.pop("by_criterion", {}), values.pop("by_size", {})
    for key, value in for_medium(values.pop("by_medium", {}), data.medium).items():
        if not _is_set(values, str(key)):
            values = _set(values, str(key), value)
    if criteria:
        values["subspaces"] = subspaces_for(criteria, values, by_criterion, data)
    for key, value in sized(by_size, data.examples).items():
        values = _set(values, str(key), value)
    return _in_language(_with_settings(values, settings), data)


def fine_tuning_config(
    initial: Config, criteria: Mapping[str, str], settings: Mapping[str, Any], data: DataProfile
) -> Config:
    """The model's own settings with a short, gentle schedule. `criteria` replace those of its subspaces."""
    values = initial.model_dump(mode="json")
    if initial.decoder.kind == "pretrained" and has_labels(data, criteria):
        # An editor has other subspaces, and takes only the paraphraser's backbone and adapters.
        return resolve_config(
            "pretrained", None, criteria, {"pretrained": values["pretrained"], **settings}, data
        )
    for name, criterion in criteria.items():
        if name not in initial.subspaces:
            raise InputError(
                f"The model to fine-tune has no subspace '{name}', and cannot gain one. Name one of its own "
                f"({', '.join(initial.subspaces)}) to change its criterion, or train without --init."
            )
        if criterion != initial.subspaces[name].criterion:
            values["subspaces"][name] |= {"criterion": criterion, "mining": {}}
    values["text"] |= {"learn_spans": False, "hash_unknown": True}  # even if the model is older than these
    rate = _FINE_TUNING_RATE * initial.training.learning_rate
    values["training"] |= _FINE_TUNING | {"learning_rate": rate, "final_learning_rate": rate / 10}
    return _in_language(_with_settings(values, settings), data)


def assignments(items: Mapping[str, str] | Iterable[str], form: str) -> dict[str, str]:
    """Flags of the shape `form` (LEFT=RIGHT) as a mapping. Refuses other shapes, and repeats."""
    if isinstance(items, Mapping):
        return dict(items)
    found: dict[str, str] = {}
    for item in [items] if isinstance(items, str) else items:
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
    return {key: load_yaml(value, key) for key, value in assignments(settings or (), "KEY=VALUE").items()}


def _with_settings(values: Values, settings: Mapping[str, Any] | Iterable[str] | None) -> Config:
    for key, value in parse_settings(settings).items():
        values = _with_backbone(values, str(value)) if key == "backbone" else _set(values, key, value)
    return Config.parse(values)


def _with_backbone(values: Values, name: str) -> Values:
    """A folder is made absolute, so that the model finds it from anywhere."""
    sections = [own for own in ("embeddings", "pretrained") if values.get(own) is not None]
    if not sections:
        raise InputError("--backbone is for --recipe embeddings or --recipe pretrained. Give one of them.")
    is_folder = os.path.isdir(folder := os.path.expanduser(name))  # noqa: PTH111, PTH112 (never raise)
    return _set(values, f"{sections[0]}.backbone", str(Path(folder).absolute()) if is_folder else name)


def _in_language(config: Config, data: DataProfile) -> Config:
    if config.infills and data.medium == "text" and not data.english:
        raise InputError(
            "The recipe 'pretrained' edits English, and the text does not look like English. "
            "Use the recipe 'general', which works in any language."
        )
    if config.parsed and data.medium == "text" and not data.english:
        raise InputError(
            "These settings read each sentence with the English parser, and the text does not look like "
            "English. Use the recipe 'general', where `length` works in any language, and `tree` needs your "
            "own trees or a parser from `pvae parse --train`."
        )
    return config


def _set(values: Values, key: str, value: Any) -> Values:
    path = key.split(".")
    if path[0] == "subspaces" and len(path) > 2 and isinstance(known := values.get("subspaces"), dict):
        if path[1] != "*" and path[1] not in known:
            raise unknown_choice("subspace", path[1], map(str, known))
        names = known if path[1] == "*" else [path[1]]
        return _merged(values, {"subspaces": dict.fromkeys(names, _nested(path[2:], value))})
    return _merged(values, _nested(path, value))


def _is_set(values: Any, key: str) -> bool:
    first, _, below = key.partition(".")
    return isinstance(values, dict) and first in values and (not below or _is_set(values[first], below))


def _nested(path: list[str], value: Any) -> Any:
    for part in reversed(path):
        value = {part: value}
    return value


def _recipe(name: str) -> Values:
    if name not in recipe_names():
        raise unknown_choice("recipe", name, recipe_names())
    return _read(_FOLDER / f"{name}.yaml")


def _read(file: Path) -> Values:
    try:
        with file.open("rb") as stream:
            values = load_yaml(stream.read(MAX_BYTES + 1), str(file))
    except OSError as error:
        raise InputError(f"Cannot read the configuration {file}: {error.strerror}. Check the path.") from None
    if not isinstance(values, dict):
        raise InputError(f"{file} holds no settings. Write 'key: value' lines, such as 'extends: paper'.")
    parent = values.pop("extends", None)
    return _merged(_recipe(str(parent)), values) if parent else values


def _merged(base: Any, changes: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    return base | {key: _merged(base.get(key), value) for key, value in changes.items()}
