"""`value:COLUMN`: two examples are alike if their numbers are near. A blank is no number."""

import math
from collections.abc import Iterator

import numpy as np

from polarized_vae import data
from polarized_vae.cache import Arrays
from polarized_vae.criteria.columns import column_named
from polarized_vae.criteria.numeric import NumericCriterion, gaps
from polarized_vae.errors import InputError

_PROBES = 20_000


def numbers_in(cells: list[str | None], column: str, mend: str) -> list[float | None]:
    """Each cell's number, or None for a blank. Refuses any other cell, naming it."""

    def read(cell: str) -> float:
        try:
            if math.isfinite(number := data.number(cell)):
                return number
        except ValueError:
            pass
        raise InputError(f"'{cell:.60}' in the column '{column}' is not a number. {mend}")

    known = {cell: read(cell) for cell in dict.fromkeys(cells) if cell and cell.strip()}
    return [known.get(cell or "") for cell in cells]


class Value(NumericCriterion):
    usage = "value:COLUMN"
    measure = "difference in value"

    def values(self) -> list[float | None]:
        mend = f"Mend it or leave it blank, or write 'label:{self.argument}' if the column holds classes."
        return numbers_in(column_named(self.argument, self.corpus.columns), self.argument, mend)

    def defaults(self) -> tuple[float, float]:
        """Quantiles of the gaps between examples, which neither the unit nor an outlier upsets."""
        known = self.numbers[~np.isnan(self.numbers)]
        left, right = np.random.default_rng(0).integers(max(len(known), 1), size=(2, _PROBES))
        seen = gaps(known[left[left != right]], known[right[left != right]])
        alike, unlike = self.settings.alike, self.settings.unlike
        if alike is None:
            near = seen[seen < (seen.max(initial=0) if unlike is None else unlike)]
            alike = min(_quantile(seen, 0.1, 0), near.max(initial=0))
        return alike, _quantile(seen[seen > alike], 0.25, max(np.ptp(known) if len(known) else 0, alike + 1))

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


def _quantile(seen: np.ndarray, share: float, otherwise: float) -> float:
    return float(np.quantile(seen, share, method="lower")) if len(seen) else float(otherwise)
