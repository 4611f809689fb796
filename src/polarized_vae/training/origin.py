"""What a run was started from, which must stay the same for it to go on."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from polarized_vae.arrays.contents import digests
from polarized_vae.config import Config
from polarized_vae.data.corpus import Columns
from polarized_vae.data.labels import LabelList
from polarized_vae.data.numbers import with_decimal_points
from polarized_vae.model.config_paths import with_paths, without_folders
from polarized_vae.support.cache import fingerprint
from polarized_vae.training.dataset import Dataset

# A resumed run may be given more, or less, to do.
_MAY_CHANGE = {"training": {"epochs", "min_steps", "max_steps", "max_minutes", "patience", "validate_every"}}
_NAMED_FILE = "a file that the data or a criterion names"


@dataclass(frozen=True)
class Origin:
    config: dict[str, Any]
    processes: int
    examples: dict[str, str]  # fingerprints, by the phrase that names each in a message
    annotations: dict[str, str]
    prepared: str  # the fingerprint of what was made of all these
    # In place of `examples` and `prepared`, which know a file by its path. The first release had none.
    contents: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, config: Config, dataset: Dataset, processes: int) -> "Origin":
        examples, annotations, contents = {}, {}, {}
        for role, corpus in {"training": dataset.train.corpus, "dev": dataset.dev.corpus}.items():
            examples[f"the {role} examples"] = fingerprint(corpus.examples)
            if corpus.medium != "text":
                contents[f"the {role} examples"] = fingerprint(list(digests(corpus.examples, corpus.arrays)))
            for name, cells in _as_in_format_1(corpus.columns).items():
                annotations[f"the {role} data's column '{name}'"] = fingerprint(cells)
            pairs = corpus.pairs
            annotations[f"the {role} pairs or their labels"] = fingerprint(
                pairs.left, pairs.right, pairs.labels.tolist(), _as_in_format_1(pairs.columns)
            )
        if contents:
            contents[_NAMED_FILE] = fingerprint(*dataset.mined())
        stored = without_folders(config).stored()
        return cls(stored, processes, examples, annotations, dataset.fingerprint(), contents)

    def changes(self, now: "Origin") -> list[str]:
        """Describes each difference, leaving out those that another one causes."""
        before, after = self._settings(), now._settings()
        changes = [
            f"{key} (was {before.get(key)}, now {after.get(key)})" for key in _differing(before, after)
        ]
        if self.contents:
            data = _differing(self.contents, now.contents)
        else:
            data = _differing(self.examples, now.examples) + [_NAMED_FILE] * (self.prepared != now.prepared)
        examples = [phrase for phrase in data if phrase != _NAMED_FILE]
        return changes + (examples or _differing(self.annotations, now.annotations)) or data

    def _settings(self) -> dict[str, Any]:
        config = with_paths(Config.from_stored(self.config), lambda path: Path(path.name))  # it may move
        lasting = config.model_dump(mode="json", exclude=_MAY_CHANGE)
        return _flat(lasting) | {
            "the subspaces": ", ".join(config.subspaces),
            "the number of processes": self.processes,
        }


def _as_in_format_1(columns: Columns) -> Columns:
    """Stored fingerprints are of decimal points and of no lists. A changed list still changes `prepared`."""
    return {
        name: with_decimal_points(cells)
        for name, cells in columns.items()
        if not any(isinstance(cell, LabelList) for cell in cells)
    }


def _differing(before: dict[str, Any], after: dict[str, Any]) -> list[str]:
    return [key for key in before | after if before.get(key) != after.get(key)]


def _flat(values: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in values.items():
        flat |= _flat(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
    return flat
