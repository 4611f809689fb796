"""`value:COLUMN`: two examples are alike if their numbers are near. A blank is no number."""

from collections.abc import Iterator, Sequence

import numpy as np

from polarized_vae.criteria.base.columns import example_column
from polarized_vae.criteria.base.numeric import NumericCriterion, gaps
from polarized_vae.criteria.base.thresholds import quantile
from polarized_vae.data.numbers import is_number, number
from polarized_vae.support.cache import Arrays
from polarized_vae.support.errors import InputError

_PROBES = 20_000


def numbers_in(cells: list[str | None], column: str, hint: str, places: Sequence[str]) -> list[float | None]:
    """Each cell's number, or None for a blank. Refuses any other cell, naming it and its place."""

    def read(index: int, cell: str) -> float:
        try:
            return number(cell)
        except InputError as error:
            fault = f"'{cell:.60}' in the column '{column}' is not a number. {hint}"
            if is_number(cell):
                fault = f"In the column '{column}': {error}"
            raise InputError(f"{places[index]}: {fault}" if places else fault) from None

    return [read(index, cell) if cell and cell.strip() else None for index, cell in enumerate(cells)]


class Value(NumericCriterion):
    usage = "value:COLUMN"
    measure = "difference in value"

    def values(self) -> list[float | None]:
        hint = f"Correct it or leave it blank, or write 'label:{self.argument}' if the column holds classes."
        return numbers_in(example_column(self.argument, self.corpus), self.argument, hint, self.corpus.places)

    def check(self) -> None:
        self.values()

    def defaults(self) -> tuple[float, float]:
        """Quantiles of the gaps between examples, which neither the unit nor an outlier upsets."""
        known = self.numbers[~np.isnan(self.numbers)]
        left, right = np.random.default_rng(0).integers(max(len(known), 1), size=(2, _PROBES))
        seen = gaps(known[left[left != right]], known[right[left != right]])
        alike, unlike = self.settings.alike, self.settings.unlike
        if alike is None:
            near = seen[seen < (seen.max(initial=0) if unlike is None else unlike)]
            alike = min(quantile(seen, 0.1, 0), near.max(initial=0))
        return alike, quantile(seen[seen > alike], 0.25, max(np.ptp(known) if len(known) else 0, alike + 1))

    def content(self) -> tuple[object, ...]:
        return (*super().content(), self.numbers)

    def remarks(self, found: Arrays) -> Iterator[str]:
        yield (
            f"Values run from {np.nanmin(self.numbers):g} to {np.nanmax(self.numbers):g}. Those within "
            f"{self.alike:g} are alike, and those {self.unlike:g} or more apart are unlike."
        )
        if blanks := int(np.isnan(self.numbers).sum()):
            yield f"{blanks:,} examples have no value, so they are neither positives nor negatives."

    def why_no_positives(self) -> str:
        if np.isnan(self.numbers).all():
            return f"'{self.argument}' is blank for every example. Give some of them a number."
        return super().why_no_positives()

    def why_no_negatives(self) -> str:
        if (least := np.nanmin(self.numbers)) == np.nanmax(self.numbers):
            return f"'{self.argument}' is {least:g} wherever it is given. Add examples with other values."
        return super().why_no_negatives()
