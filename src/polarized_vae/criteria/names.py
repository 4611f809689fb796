"""From NAME or NAME:ARG to a criterion."""

from polarized_vae.config import MiningConfig
from polarized_vae.criteria.criterion import Criterion
from polarized_vae.criteria.entailment import Entailment
from polarized_vae.criteria.label import Label
from polarized_vae.criteria.length import Length
from polarized_vae.criteria.meaning import criterion_for_meaning
from polarized_vae.criteria.none import Unconstrained
from polarized_vae.criteria.overlap import Overlap
from polarized_vae.criteria.tree import TreeShape
from polarized_vae.criteria.value import Value
from polarized_vae.data import Corpus
from polarized_vae.errors import InputError, unknown_choice

CRITERIA: dict[str, type[Criterion]] = {
    "label": Label,
    "value": Value,
    "entailment": Entailment,
    "overlap": Overlap,
    "tree": TreeShape,
    "length": Length,
    "none": Unconstrained,
}


def criterion_named(criterion: str, corpus: Corpus, settings: MiningConfig) -> Criterion:
    """Refuses an unknown name, and an argument that is missing or not wanted."""
    name, _, argument = (part.strip() for part in criterion.partition(":"))
    if name not in (*CRITERIA, "meaning"):
        raise unknown_choice("criterion", name, [*CRITERIA, "meaning"])
    usage = CRITERIA[name].usage if name in CRITERIA else name
    if argument and usage == name:
        raise InputError(f"Criterion '{name}' takes no argument. Write '{name}', not '{criterion}'.")
    if not argument and usage.startswith(f"{name}:"):
        raise InputError(f"Criterion '{name}' needs an argument. Write it as '{usage}'.")
    return CRITERIA[criterion_for_meaning(corpus) if name == "meaning" else name](corpus, settings, argument)


def values_of(criterion: str, corpus: Corpus) -> list[str | float | None] | None:
    """Each example's label, number or length in words, with None for a blank.

    None if the criterion has no values. Refuses a missing column, and a cell that should be a number.
    """
    values = criterion_named(criterion, corpus, MiningConfig()).values()
    return None if values is None else list(values)
