"""`label:COLUMN`: two examples are alike if they have the same label. A blank is no label."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from polarized_vae.criteria.base.columns import example_column
from polarized_vae.criteria.base.criterion import Criterion
from polarized_vae.criteria.mining.groups import group_ids, positives_from_groups
from polarized_vae.criteria.mining.relation import PairTest
from polarized_vae.data.labels import label_key
from polarized_vae.support.cache import Arrays

_SHOWN = 8


class Label(Criterion):
    usage = "label:COLUMN"

    def cells(self) -> list[str | None]:
        return example_column(self.argument, self.corpus)

    @cached_property
    def _spellings(self) -> dict[str, str]:
        """Each label as typed, with the commonest spelling of its class."""
        commonest: dict[str, str] = {}
        typed = Counter(cell for cell in self.cells() if cell and cell.strip())
        return {cell: commonest.setdefault(label_key(cell), cell.strip()) for cell, _ in typed.most_common()}

    def check(self) -> None:
        self.cells()

    def values(self) -> list[str | None]:
        return [self._spellings.get(cell or "") for cell in self.cells()]

    def content(self) -> tuple[object, ...]:
        return (self.values(),)

    def search(self, variants: np.ndarray, rng: np.random.Generator) -> Arrays:
        classes = group_ids([None, *self.values()])[1:]  # 0 for no label
        itself = np.arange(classes.max() + 1)[:, None]
        itself[0] = -1
        limit = self.settings.positives
        positives = positives_from_groups(classes, itself, np.zeros(itself.shape), variants, limit, rng)
        return {"classes": classes, **positives.to_arrays("positives")}

    def distance(self, found: Arrays) -> PairTest:
        classes = np.where(found["classes"], found["classes"], np.nan)
        return lambda anchors, candidates: np.abs(np.sign(classes[anchors, None] - classes[candidates]))

    def apart(self, found: Arrays) -> PairTest:
        distance = self.distance(found)
        return lambda anchors, candidates: distance(anchors, candidates) == 1

    def remarks(self, found: Arrays) -> Iterator[str]:
        counts = Counter(self.values())
        blanks = counts.pop(None, 0)
        shown = ", ".join(f"{label} ({count:,})" for label, count in counts.most_common(_SHOWN))
        yield f"{len(counts):,} labels: {shown}{', …' if len(counts) > _SHOWN else '.'}"
        if blanks:
            yield f"{blanks:,} examples have no label, so they are neither positives nor negatives."
        if merged := [f"'{typed}' as '{own}'" for typed, own in self._spellings.items() if typed != own]:
            yield f"Read {', '.join(merged[:_SHOWN])}{', …' if len(merged) > _SHOWN else '.'}"

    def why_no_positives(self) -> str:
        if not self._spellings:
            return f"'{self.argument}' is blank for every example. Label some of them."
        return (
            f"no two examples have the same '{self.argument}'. Name a column of classes, "
            f"or write 'value:{self.argument}' if it holds numbers."
        )

    def why_no_negatives(self) -> str:
        if len(labels := set(self._spellings.values())) > 1:
            return "too few examples have a label other than the commonest. Label more of them."
        return f"every labelled example is '{labels.pop()}'. Add examples with another label."
