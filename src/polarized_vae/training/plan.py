"""What the user asked for, and the configuration that it comes to on a corpus."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from polarized_vae.config import Config, TableConfig
from polarized_vae.criteria.names import kind_of, with_import
from polarized_vae.data import Corpus
from polarized_vae.data.features import chosen_features
from polarized_vae.data.table import column_key
from polarized_vae.recipes import DataProfile, assignments, fine_tuning_config, resolve_config
from polarized_vae.text.language import is_english
from polarized_vae.training.own_functions import OwnFunctions


@dataclass(frozen=True)
class Plan:
    recipe: str | None = None
    file: Path | None = None
    subspaces: Mapping[str, str] | Iterable[str] | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    initial: Config | None = None  # of the model to fine-tune
    begun_with: Mapping[str, Any] = field(default_factory=dict)  # the stored configuration of a resumed run
    own: OwnFunctions = field(default_factory=OwnFunctions)
    features: Sequence[str] = ()  # of a table of numbers

    def config(self, corpus: Corpus) -> Config:
        """Call it within `custom_criteria`, which keeps the functions that the settings name."""
        config = self.own.taken_from(self._resolved(corpus), self.initial)
        if config.medium == corpus.medium == "table":
            taken = {column_key(own.criterion.partition(":")[2]) for own in config.subspaces.values()}
            features = chosen_features(
                corpus, self.features or (config.table or TableConfig()).features, taken
            )
            config = config.model_copy(update={"table": TableConfig(features=features)})
        return config.as_when_stored(self.begun_with) if self.begun_with else config

    def _resolved(self, corpus: Corpus) -> Config:
        given, settings = assignments(self.subspaces or (), "NAME=CRITERION"), self.own.named(self.settings)
        criteria = {name: with_import(name, criterion) for name, criterion in given.items()}
        kinds = {criterion: kind_of(criterion, corpus) for criterion in criteria.values()}
        data = DataProfile(
            corpus.medium, len(corpus), corpus.medium == "text" and is_english(corpus.examples), kinds
        )
        if self.initial:
            return fine_tuning_config(self.initial, criteria, settings, data)
        return resolve_config(self.recipe, self.file, criteria, settings, data)
