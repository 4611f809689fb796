"""The user's functions among a run's settings, which the configuration calls only `custom`."""

from collections.abc import Mapping
from typing import Any

from polarized_vae.config import Config, SubspaceConfig
from polarized_vae.criteria import with_import
from polarized_vae.criteria.custom import add_custom
from polarized_vae.proximity import proximity_named
from polarized_vae.proximity.custom import CUSTOM, CustomProximity
from polarized_vae.support.errors import InputError


class OwnFunctions:
    """Criteria go to the enclosing `custom_criteria`, and proximity functions to `proximities`."""

    def __init__(self) -> None:
        self.proximities: dict[str, CustomProximity] = {}  # by subspace
        self._given: dict[str, Any] = {}  # by the name that stands for each while settings are merged

    def named(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        """`settings`, with a name in place of each function."""
        named = dict(settings)
        for key, value in settings.items():
            if isinstance(value, Mapping):
                named[key] = self.named(value)
            elif str(key).rpartition(".")[2] in ("criterion", "proximity") and callable(value):
                named[key] = f"function {len(self._given)}"
                self._given[named[key]] = value
        return named

    def taken_from(self, config: Config, initial: Config | None) -> Config:
        """Imports each MODULE:NAME, unless it is a setting of the model to fine-tune."""
        stored = initial.subspaces.values() if initial else ()
        foreign = {name for own in stored for name in (own.criterion, own.proximity)}
        subspaces = {
            name: own.model_copy(
                update={
                    "criterion": self._criterion(name, own.criterion, foreign),
                    "proximity": self._proximity(name, own, foreign),
                }
            )
            for name, own in config.subspaces.items()
        }
        return config.model_copy(update={"subspaces": subspaces})

    def _criterion(self, name: str, criterion: str, foreign: set[str]) -> str:
        if criterion in foreign:
            return criterion
        if criterion in self._given:
            return add_custom(name, self._given[criterion])
        return with_import(name, criterion)

    def _proximity(self, name: str, own: SubspaceConfig, foreign: set[str]) -> str:
        if own.proximity == CUSTOM:
            raise InputError(
                f"The proximity of '{name}' stands for a Python function, which a model does not store. "
                f"Give it again, as in --set subspaces.{name}.proximity=MODULE:NAME."
            )
        if own.proximity in foreign or not (own.proximity in self._given or ":" in own.proximity):
            proximity_named(own.proximity)
            return own.proximity
        self.proximities[name] = CustomProximity(
            name, self._given.get(own.proximity, own.proximity), own.size
        )
        if own.polarized and not self.proximities[name].differentiable:
            raise InputError(
                f"The proximity function of '{name}' has no gradient, so it would teach nothing. "
                "Compute it from p.mean and q.mean with torch's operations."
            )
        return CUSTOM
