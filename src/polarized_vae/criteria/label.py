"""`label:COLUMN`: two examples are alike if they share a label. A blank is no label."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

import numpy as np

from polarized_vae.criteria.base.columns import example_column
from polarized_vae.criteria.base.criterion import Criterion
from polarized_vae.criteria.mining.groups import group_ids, positives_from_groups
from polarized_vae.criteria.mining.index_lists import IndexLists
from polarized_vae.criteria.mining.label_sets import nearest_sets
from polarized_vae.criteria.mining.relation import PairTest
from polarized_vae.data.labels import MAYBE_MISSING, label_key, labels_in
from polarized_vae.support.cache import Arrays
from polarized_vae.support.errors import InputError

_SHOWN = 8


class Label(Criterion):
    usage = "label:COLUMN"

    def cells(self) -> list[str | None]:
        cells = example_column(self.argument, self.corpus)
        if doubtful := MAYBE_MISSING.intersection(cells):
            cell, places = min(doubtful), self.corpus.places
            raise InputError(
                (f"{places[cells.index(cell)]}: " if places else "")
                + f"'{cell}' in the column '{self.argument}' may be a class or a missing label. "
                "Leave such cells blank, or give the class another name."
            )
        return cells

    @cached_property
    def _typed(self) -> list[tuple[str, ...]]:
        """Each example's labels. Lists of 0 and 1, all of one length, mark the places of theirs."""
        cells = self.cells()
        parsed = {cell: labels_in(cell) for cell in set(filter(None, cells))}
        sizes = set(map(len, parsed.values()))
        if len(sizes) == 1 and sizes != {1} and set(chain(*parsed.values())) <= {"0", "1"}:
            parsed = {
                cell: tuple(str(at) for at, on in enumerate(own) if on == "1") for cell, own in parsed.items()
            }
        return [parsed.get(cell or "", ()) for cell in cells]

    @cached_property
    def _spellings(self) -> dict[str, str]:
        """Each label as typed, with the commonest spelling of its class."""
        commonest: dict[str, str] = {}
        keys = {own: label_key(own) for own, _ in Counter(chain.from_iterable(self._typed)).most_common()}
        return {own: commonest.setdefault(key, own.strip()) for own, key in keys.items() if key}

    @cached_property
    def _labels(self) -> list[tuple[str, ...]]:
        spelt = {
            typed: tuple(sorted(set(filter(None, map(self._spellings.get, typed))), key=label_key))
            for typed in set(self._typed)
        }
        return [spelt[typed] for typed in self._typed]

    def check(self) -> None:
        self.cells()

    def values(self) -> list[str | None]:
        """Several labels make one value, such as "billing, urgent"."""
        return [", ".join(labels) or None for labels in self._labels]

    def content(self) -> tuple[object, ...]:
        return (self._labels,)

    def search(self, variants: np.ndarray, rng: np.random.Generator) -> Arrays:
        classes = group_ids([(), *self._labels])[1:]  # 0 for no label
        limit, found = self.settings.positives, {"classes": classes}
        if any(len(labels) > 1 for labels in self._labels):
            sets = list(dict.fromkeys([(), *self._labels]))
            owners = np.repeat(np.arange(len(sets)), list(map(len, sets)))
            members = IndexLists.from_pairs(owners, group_ids(chain.from_iterable(sets)), len(sets))
            near, distances = nearest_sets(members, limit + 1)
            found |= members.to_arrays("labels")
        else:
            near = np.arange(classes.max() + 1)[:, None]
            near[0], distances = -1, np.zeros(near.shape)
        positives = positives_from_groups(classes, near, distances, variants, limit, rng)
        return found | positives.to_arrays("positives")

    def distance(self, found: Arrays) -> PairTest:
        """0 for the same labels, 1 for none in common, and a half for some."""
        classes = found["classes"]
        known = np.where(classes, classes, np.nan)
        labels = IndexLists.from_arrays(found, "labels") if "labels.offsets" in found else None

        def between(anchors: np.ndarray, candidates: np.ndarray) -> np.ndarray:
            differ = np.abs(np.sign(known[anchors, None] - known[candidates]))
            return (
                differ / (1 + labels.intersect(classes[anchors], classes[candidates])) if labels else differ
            )

        return between

    def apart(self, found: Arrays) -> PairTest:
        distance = self.distance(found)
        return lambda anchors, candidates: distance(anchors, candidates) == 1

    def remarks(self, found: Arrays) -> Iterator[str]:
        counts, blanks = Counter(chain.from_iterable(self._labels)), self._labels.count(())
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
