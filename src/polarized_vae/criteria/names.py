"""From NAME or NAME:ARG to a criterion."""

from difflib import get_close_matches

from polarized_vae.config import MiningConfig
from polarized_vae.criteria.base.criterion import Criterion
from polarized_vae.criteria.custom import add_custom, custom_named
from polarized_vae.criteria.embedding import Embedding
from polarized_vae.criteria.entailment import Entailment
from polarized_vae.criteria.keywords import Keywords
from polarized_vae.criteria.label import Label
from polarized_vae.criteria.length import Length
from polarized_vae.criteria.meaning import criterion_for_meaning
from polarized_vae.criteria.none import Unconstrained
from polarized_vae.criteria.overlap import Overlap
from polarized_vae.criteria.pairs import ListedPairs
from polarized_vae.criteria.score import Score
from polarized_vae.criteria.tree import TreeShape
from polarized_vae.criteria.value import Value
from polarized_vae.data import Corpus
from polarized_vae.support.errors import InputError, MissingSource
from polarized_vae.support.importing import imported, is_importable

CRITERIA: dict[str, type[Criterion]] = {
    "label": Label,
    "value": Value,
    "pairs": ListedPairs,
    "score": Score,
    "entailment": Entailment,
    "embedding": Embedding,
    "overlap": Overlap,
    "keywords": Keywords,
    "tree": TreeShape,
    "length": Length,
    "none": Unconstrained,
}


def criterion_named(criterion: str, corpus: Corpus, settings: MiningConfig) -> Criterion:
    """Refuses an unknown name, an argument that is missing or not wanted, and the wrong medium."""
    name, argument = _parts(criterion)
    if name == "custom":
        return custom_named(argument).on(corpus, settings)
    kind = CRITERIA[criterion_for_meaning(corpus) if name == "meaning" else name]
    if kind.text_only and corpus.medium != "text":
        others = ", ".join(other.usage for other in CRITERIA.values() if not other.text_only)
        raise InputError(
            f"Criterion '{name}' needs text, and these examples are {corpus.medium}. Choose from: {others}."
        )
    return kind(corpus, settings, argument)


def check_criterion(criterion: str, corpus: Corpus, settings: MiningConfig) -> None:
    name, argument = _parts(criterion)
    if name == "custom":
        custom_named(argument)
    else:
        criterion_named(criterion, corpus, settings).check()


def values_of(criterion: str, corpus: Corpus) -> list[str | float | None] | None:
    """Each example's label, number or length in words, with None for a blank.

    None if the criterion has no values, or is a function that is no longer at hand. Refuses a missing
    column, and a cell that should be a number.
    """
    name, argument = _parts(criterion)
    try:
        if name == "custom" and not custom_named(argument).has_values:
            return None
    except MissingSource:
        return None
    values = criterion_named(criterion, corpus, MiningConfig()).values()
    return None if values is None else list(values)


def kind_of(criterion: str, corpus: Corpus) -> str:
    """Its name; for a function of the user's, the name of the criterion that it acts as."""
    name, _ = _parts(criterion)
    acting = criterion_named(criterion, corpus, MiningConfig()).usage if name == "custom" else name
    return acting.partition(":")[0].rstrip("[")


def with_import(subspace: str, criterion: str) -> str:
    """MODULE:NAME becomes `custom:SUBSPACE`. This runs code, so `criterion` must come from the user."""
    built_in = criterion.partition(":")[0].strip() in (*CRITERIA, "meaning", "custom")
    if built_in or not (is_importable(criterion) or ".py:" in criterion):
        return criterion
    return add_custom(subspace, imported(criterion))


def _parts(criterion: str) -> tuple[str, str]:
    name, _, argument = (part.strip() for part in criterion.partition(":"))
    usages = {name: kind.usage for name, kind in CRITERIA.items()} | {"meaning": "meaning"}
    if name == "custom":
        return name, argument
    if name not in usages:
        nearest = get_close_matches(name.lower(), usages, n=1)
        hint = f"Did you mean '{usages[nearest[0]]}'?" if nearest else f"For a column, write 'label:{name}'."
        own = f" Your own would be MODULE:NAME, in {name}.py in the working folder." * bool(argument)
        raise InputError(
            f"Unknown criterion '{name}'. {hint} Choose from: {', '.join(usages.values())}.{own}"
        )
    if argument and usages[name] == name:
        raise InputError(f"Criterion '{name}' takes no argument. Write '{name}', not '{criterion}'.")
    if not argument and usages[name].startswith(f"{name}:"):
        raise InputError(f"Criterion '{name}' needs an argument. Write it as '{usages[name]}'.")
    return name, argument
