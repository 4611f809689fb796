"""What a system is asked to do: examples, with the exemplars and values that they should take on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from polarized_vae.data import Corpus
from polarized_vae.data.builder import CorpusBuilder
from polarized_vae.data.columns import sample_of
from polarized_vae.data.labels import is_missing
from polarized_vae.data.media import resolved
from polarized_vae.data.rows import STEERING, input_column
from polarized_vae.data.system_files import composed
from polarized_vae.data.table import Asked, Table, column_key, empty_file, fault_of, stem
from polarized_vae.data.totals import rows_of
from polarized_vae.evaluation.attributes import Attribute
from polarized_vae.support.errors import InputError

REFERENCE = "reference"

Column = list[str]  # a cell for each row


@dataclass(frozen=True)
class Swaps:
    table: Table | None  # None if the swaps were drawn from a corpus
    lines: list[int]
    texts: Column  # or paths
    exemplars: dict[str, Column]  # by subspace
    targets: dict[str, Column]  # by subspace; a blank keeps the example's own value
    references: list[Column]  # may have blanks, if there are several
    own_values: dict[str, Column]  # the examples' true labels and numbers, by column
    arrays: dict[str, Any] = field(default_factory=dict)  # by name, the examples that are in no file

    def corpus(self, medium: str) -> Corpus:
        """Every example. If only syntax changes, each first reference is an entailment of its text."""
        builder = CorpusBuilder()
        for row, text in enumerate(self.texts):
            index = builder.add(text, {name: cells[row] for name, cells in self.own_values.items()})
            for exemplars in self.exemplars.values():
                builder.add(exemplars[row], {})
            same_meaning = self.references and list(self.exemplars) == ["syntax"] and not self.targets
            if same_meaning and self.references[0][row] not in (text, ""):
                builder.add_pair(index, builder.add(self.references[0][row], {}), "entailment")
        return replace(builder.build(medium), arrays=self.arrays)

    def examples(self) -> Column:
        columns = (self.texts, *self.exemplars.values(), *self.references)
        return [example for column in columns for example in column if example]

    def at_fault(self, row: int, fault: str) -> InputError:
        if self.table is None:
            return InputError(f"The held-out example '{self.texts[row]:.60}': {fault}")
        return self.table.broken(self.lines[row], fault)

    def inputs(self, column: Column) -> list[Any]:
        """As a model or a judge takes them."""
        return [self.arrays.get(name, name) for name in column]


def read_swaps(
    table: Table, asked: Asked, subspaces: Sequence[str], attributes: Mapping[str, Attribute], paths: bool
) -> Swaps:
    """Refuses a table that asks for no change, an unknown `to:` column, a broken row and a blank example."""
    text = input_column(
        table, asked if asked.text_key in table.columns else Asked(others=asked.others), paths
    )
    sample = sample_of(table)
    own = [a.column for a in attributes.values() if a.column in sample and a.are_values(sample[a.column])]
    named = {column_key(name): name for name in subspaces}
    exemplars = {named[key]: key for key in table.columns if key in named and key not in (text, *own)}
    targets = _target_columns(table, attributes)
    references = [key for key in table.columns if stem(key) == REFERENCE and not paths]
    if twice := exemplars.keys() & targets:
        raise InputError(f"{table.name} gives '{min(twice)}' both exemplars and values. Keep one column.")
    if not exemplars and not targets:
        wanted = ", ".join([*subspaces, *(STEERING + name for name in attributes)])
        raise InputError(
            f"{table.name} asks for no change: its columns are {table.listing()}. Add a column of exemplars "
            f"or values ({wanted}). To score a model on a corpus with no swaps, give it to --data."
        )

    required = [text, *exemplars.values(), *references[: len(references) == 1]]
    rows = list(rows_of(table, text))
    while rows and not (rows[-1].values or rows[-1].fault):
        rows.pop()
    if not rows:
        raise empty_file(table.name)
    for row in rows:
        blank = [f"`{key}`" for key in required if not row.values.get(key)]
        if references and not any(map(row.values.get, references)):
            blank.append("every reference")
        if fault := fault_of(row, ()) or (
            blank and f"{blank[0]} is blank. Fill it in, or remove the row and its output."
        ):
            raise table.broken(row.line, fault)

    def column(key: str, are_examples: bool = False) -> Column:
        cells = [row.values.get(key, "") for row in rows]
        if not are_examples:
            return cells
        return [resolved(cell, table.folder) if paths else composed(cell) for cell in cells]

    return Swaps(
        table,
        [row.line for row in rows],
        column(text, True),
        {name: column(key, True) for name, key in exemplars.items()},
        {name: column(key) for name, key in targets.items()},
        [column(key, True) for key in references],
        {key: ["" if is_missing(cell) else cell for cell in column(key)] for key in own},
    )


def _target_columns(table: Table, attributes: Mapping[str, Attribute]) -> dict[str, str]:
    known = {STEERING + column_key(name): name for name in attributes}
    for key in table.columns:
        if key.startswith(STEERING) and key not in known:
            hint = (
                f"Rename it to one of: {', '.join(known)}." if known else "No subspace has values: delete it."
            )
            raise InputError(f"{table.name} has a column '{key}', but that cannot be steered. {hint}")
    return {known[key]: key for key in table.columns if key in known}
