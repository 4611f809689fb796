"""What is chosen for the user: the recipe, each subspace's settings, and the sizes."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from polarized_vae.config import Config
from polarized_vae.support.errors import InputError

Values = dict[str, Any]

_OF_MEANING, _OF_FORM = {"meaning", "entailment", "overlap", "keywords"}, {"tree", "length"}


class DataProfile(NamedTuple):
    """The properties of the data that decide the defaults."""

    medium: str = "text"
    examples: int | None = None  # None: the recipe's settings for the most data
    english: bool = True
    kinds: Mapping[str, str] = {}  # the name that each criterion goes by, where that is not its own


def has_labels(data: DataProfile, criteria: Mapping[str, str]) -> bool:
    kinds = {data.kinds.get(criterion, criterion.partition(":")[0]) for criterion in criteria.values()}
    return bool(kinds & {"label", "value"})


def chosen_recipe(named: str | None, data: DataProfile, criteria: Mapping[str, str]) -> str:
    if named == "pretrained" and has_labels(data, criteria):
        return "pretrained-labels"
    return named or default_recipe(data, criteria)


def default_recipe(data: DataProfile, criteria: Mapping[str, str]) -> str:
    """`strong` reads with the English parser, so it is only for the meaning and the trees of English."""
    if data.medium != "text":
        return data.medium
    named = set(criteria.values())
    suits = not named or ("tree" in named and named & _OF_MEANING and named <= {"tree", *_OF_MEANING})
    return "strong" if suits and data.english else "general"


def sized(by_size: Any, examples: int | None) -> Values:
    """The settings of the smallest size class that holds this many examples."""
    if not _is_table(by_size) or not all(isinstance(bound, int) for bound in by_size):
        raise InputError(
            "by_size must map numbers of examples to settings, as in '5000: {training: {epochs: 9}}'."
        )
    bounds = [bound for bound in by_size if examples is not None and examples <= bound]
    return by_size[min(bounds)] if bounds else {}


def for_medium(by_medium: Any, medium: str) -> Values:
    """The defaults of a recipe that takes several media."""
    if not _is_table(by_medium):
        raise InputError("by_medium must map media to settings, as in 'images: {medium: images}'.")
    return by_medium.get(medium, {})


def subspaces_for(
    criteria: Mapping[str, str], values: Values, by_criterion: Any, data: DataProfile
) -> Values:
    """Each subspace's settings, of which one at most has a memory."""
    if not _is_table(by_criterion):
        raise InputError("by_criterion must map criteria to a subspace's settings, as in 'label: {size: 8}'.")
    known = Config.parse(values).model_dump()["subspaces"] if values.get("subspaces") else {}
    subspaces = {}
    for name, criterion in criteria.items():
        usual = by_criterion.get(
            data.kinds.get(criterion, criterion.partition(":")[0]), by_criterion.get("default")
        )
        subspaces[name] = (
            _like_known(known, name, criterion) if usual is None else {**usual, "criterion": criterion}
        )
    holders = [own for own in subspaces.values() if own.get("memory")]
    for other in sorted(holders, key=lambda own: own["criterion"] == "none")[1:]:
        other["memory"] = None
    return subspaces


def _like_known(known: Values, name: str, criterion: str) -> Values:
    """Settings come from the recipe's subspace with this criterion, a related criterion, or this name."""
    by_criterion = {subspace["criterion"]: subspace for subspace in known.values()}
    if criterion in by_criterion:
        return dict(by_criterion[criterion])
    kindred = [own for own in by_criterion if any({own, criterion} <= kin for kin in (_OF_MEANING, _OF_FORM))]
    first = next(iter(known.values()), {}) | {"memory": None}
    model: Values = by_criterion[kindred[0]] if kindred else known.get(name, first)
    return {**model, "criterion": criterion, "mining": {}}


def _is_table(value: Any) -> bool:
    return isinstance(value, dict) and all(isinstance(each, dict) for each in value.values())
