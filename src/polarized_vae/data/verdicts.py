"""Whether each listed pair is alike, from its label or from a column of yes and no."""

import re

from polarized_vae.data.corpus import Pairs
from polarized_vae.data.labels import label_key
from polarized_vae.data.numbers import is_number
from polarized_vae.support.errors import InputError, MissingSource

LABEL_COLUMNS = ("gold_label", "entailment_label", "label")
ALIKE = {"1", "yes", "y", "true", "alike", "similar", "same", "entailment"}
UNLIKE = {"0", "no", "n", "false", "unlike", "dissimilar", "different", "contradiction"}
_UNDECIDED = {"", "-", "neutral", "not_entailment"}
_IDENTIFIER = re.compile(r"(?:.*_|#\d_|[qs]|pair)?(?:id|idx|index)_?\d?|unnamed:\d+|column1")
_OF_REWRITES = ("form", "forms1", "forms2")  # columns that say how a sentence was rewritten
_MOST_VERDICTS = 3  # distinct values in a column that may hold verdicts in other words
_MEND = "Label alike pairs 1, yes, true or entailment, and unlike ones 0, no, false or contradiction."


def verdicts_of(pairs: Pairs) -> list[str]:
    """Each pair's label as `label_key` gives it. Refuses unlabelled pairs that may not all be alike."""
    said = pairs.labels.tolist()
    if "" in said and (column := _verdict_column(pairs, [at for at, own in enumerate(said) if not own])):
        said = [own or cell or "-" for own, cell in zip(said, pairs.columns[column], strict=True)]
    keys = {own: label_key(own) for own in set(said)}
    if strange := sorted(own for own, key in keys.items() if key not in ALIKE | UNLIKE | _UNDECIDED):
        raise InputError(
            f"A pair is labelled '{strange[0]:.40}'. {_MEND} For graded pairs, use 'score:COLUMN'."
        )
    return [keys[own] for own in said]


def are_alike(verdicts: list[str]) -> list[bool]:
    """Pairs that have no labels at all are alike."""
    wanted = ALIKE if any(verdicts) else {""}
    return [verdict in wanted for verdict in verdicts]


def _verdict_column(pairs: Pairs, unlabelled: list[int]) -> str | None:
    values = {
        name: set(map(label_key, {cells[at] or "" for at in unlabelled})) - _UNDECIDED
        for name, cells in pairs.columns.items()
        if not _IDENTIFIER.fullmatch(name) and name not in _OF_REWRITES
    }
    found = [name for name, own in values.items() if own and own <= ALIKE | UNLIKE]
    if len(found) > 1:
        raise MissingSource(
            f"The pairs have several columns of yes and no: {', '.join(found)}. "
            "Rename the one that says whether they are alike to 'label'."
        )
    for name, own in values.items() if not found else ():
        if len(own) > 1 and (
            len(own) <= _MOST_VERDICTS or all(map(is_number, own)) or own & (ALIKE | UNLIKE)
        ):
            raise MissingSource(
                f"The pairs have no column 'label', and '{name}' may say that some are unlike. If it grades "
                f"them, use 'score:{name}'. Otherwise add a column 'label'. {_MEND}"
            )
    return found[0] if found else None
