"""The labels, numbers and lengths that a swap should change or keep."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from polarized_vae.criteria import CRITERIA, values_of
from polarized_vae.data import Corpus
from polarized_vae.data.columns import is_prose
from polarized_vae.data.labels import label_key
from polarized_vae.data.media import medium_of
from polarized_vae.data.numbers import is_number
from polarized_vae.data.rows import STEERING
from polarized_vae.data.table import column_key
from polarized_vae.model import PolarizedVAE
from polarized_vae.support.errors import InputError, MissingSource, unknown_choice

LABEL, VALUE, LENGTH = "label", "value", "length"
_MOST_NUMBERED_CLASSES = 10  # a column with more distinct numbers is a measurement


@dataclass(frozen=True)
class Attribute:
    kind: str  # LABEL, VALUE or LENGTH
    column: str  # of the data, as `column_key` gives it
    labels: frozenset[str] = frozenset()  # those known, as `label_key` gives them
    function: str = ""  # `custom:NAME`, if the user's function is at hand to give the values

    @property
    def criterion(self) -> str:
        if self.function:
            return self.function
        return LENGTH if self.kind == LENGTH else f"{self.kind}:{self.column}"

    def are_values(self, cells: Sequence[str]) -> bool:
        """Whether a column that has this attribute's name holds its values, and not exemplars."""
        if self.kind == LABEL and not self.labels:
            return not is_prose(cells) and not any(map(medium_of, cells))
        filled = list(filter(None, cells))
        fitting = sum(
            label_key(cell) in self.labels if self.kind == LABEL else is_number(cell) for cell in filled
        )
        return 2 * fitting >= len(filled)


def may_have_values(criterion: str) -> bool:
    return criterion.partition(":")[0].strip() in (LABEL, VALUE, LENGTH, "custom")


def known_values(criterion: str, corpus: Corpus | None) -> list[str | float | None]:
    """Each example's number, or its label as `label_key` gives it. Empty if `corpus` has no such values."""
    try:
        values = values_of(criterion, corpus) if corpus else None
    except MissingSource:
        return []
    return [label_key(value) if isinstance(value, str) else value for value in values or ()]


def model_attributes(model: object) -> dict[str, Attribute]:
    """One for each subspace that has values. Those of a user's function are looked for under its own name."""
    found = {}
    for name, subspace in model.config.subspaces.items() if isinstance(model, PolarizedVAE) else ():
        labels = frozenset(label_key(value) for value in subspace.values or () if isinstance(value, str))
        kind, _, column = subspace.criterion.partition(":")
        if kind in (LABEL, VALUE, LENGTH):
            found[name] = Attribute(kind, column_key(column or name), labels)
        elif subspace.values:
            found[name] = Attribute(LABEL if labels else VALUE, column_key(name), labels)
    return found


def named_attributes(criteria: Mapping[str, str], training: Corpus | None) -> dict[str, Attribute]:
    """Those among subspaces that are given as NAME=CRITERION."""
    found: dict[str, Attribute] = {}
    for name, criterion in criteria.items():
        kind, _, column = criterion.partition(":")
        if kind == "custom":
            found |= _of_function(name, criterion, training)
            continue
        if kind not in CRITERIA:
            raise unknown_choice("criterion", kind, CRITERIA)
        if kind in (LABEL, VALUE) and not column:
            raise InputError(f"Criterion '{kind}' needs an argument. Write it as '{kind}:COLUMN'.")
        if kind in (LABEL, VALUE, LENGTH):
            key = column_key(column or name)
            cells = training.columns.get(key, ()) if training and kind == LABEL else ()
            found[name] = Attribute(kind, key, frozenset(map(label_key, set(filter(None, cells)))))
    return found


def _of_function(name: str, criterion: str, examples: Corpus | None) -> dict[str, Attribute]:
    if examples is None:
        raise InputError(f"The function of '{name}' needs examples to be judged by. Give --train-data.")
    if (values := values_of(criterion, examples)) is None:
        return {}
    labels = frozenset(label_key(value) for value in set(values) if isinstance(value, str))
    return {name: Attribute(LABEL if labels else VALUE, column_key(name), labels, criterion)}


def implied_criteria(columns: Sequence[str], training: Corpus | None) -> dict[str, str]:
    """With no model to say, the columns `length` and `to:NAME`, and those that the training data has too."""
    known = training.columns if training else {}
    criteria = {}
    for key in columns:
        name = key.removeprefix(STEERING)
        values = set(filter(None, known.get(name, ())))
        if name == LENGTH:
            criteria[name] = LENGTH
        elif len(values) > _MOST_NUMBERED_CLASSES and all(map(is_number, values)):
            if key != name or not _is_identifier(known[name], values):
                criteria[name] = f"{VALUE}:{name}"
        elif key != name or (values and not _is_identifier(known[name], values)):
            criteria[name] = f"{LABEL}:{name}"
    return criteria


def _is_identifier(cells: Sequence[str | None], values: set[str]) -> bool:
    return 2 * len(values) > len(cells)
