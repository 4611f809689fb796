"""`score:COLUMN`: pairs have a grade, and the higher it is, the nearer the two examples should lie."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from polarized_vae.criteria.base.columns import pair_column
from polarized_vae.criteria.base.linked import LinkedCriterion, Links
from polarized_vae.criteria.base.thresholds import Thresholds, quantile
from polarized_vae.criteria.mining.grades import Grades
from polarized_vae.criteria.mining.index_lists import IndexLists
from polarized_vae.criteria.mining.relation import PairTest
from polarized_vae.criteria.value import numbers_in
from polarized_vae.support.cache import Arrays

Graded = tuple[np.ndarray, np.ndarray, np.ndarray]  # [pairs] each: left, right, and a grade or NaN


class Score(Thresholds, LinkedCriterion):
    """The thresholds only choose positives and negatives. The grades themselves go to the loss as well."""

    usage = "score:COLUMN"
    is_distance = False
    measure = "score"
    alike_share, unlike_share = 2 / 3, 1 / 3  # the quantiles of the grades that are the default thresholds

    def listed(self) -> Graded:
        hint = "Correct it or leave it blank, or use 'pairs' if the column says yes or no."
        cells = pair_column(self.argument, self.corpus)
        grades = numbers_in(cells, self.argument, hint, self.corpus.pairs.places)
        return self.corpus.pairs.left, self.corpus.pairs.right, np.array(grades, np.float64)

    @cached_property
    def graded(self) -> Graded:
        left, right, grades = self.listed()
        known = ~np.isnan(grades)
        return left[known], right[known], grades[known]

    def defaults(self) -> tuple[float, float]:
        grades, alike, unlike = self.graded[2], self.settings.alike, self.settings.unlike
        if alike is None:
            floor = quantile(grades, 0, 0) if unlike is None else unlike
            alike = max(quantile(grades, self.alike_share, 0), quantile(grades[grades > floor], 0, floor + 1))
        below = quantile(grades[grades < alike], 1, alike - 1)
        return alike, min(quantile(grades, self.unlike_share, 0), below)

    def links(self) -> Links:
        left, right, grades = self.graded
        return Links(left, right, grades >= self.alike, grades <= self.unlike)

    def content(self) -> tuple[object, ...]:
        return (*self.links(), self.graded[2])

    def search(self, variants: np.ndarray, rng: np.random.Generator) -> Arrays:
        left, right, grades = self.graded
        kept = variants[left] != variants[right]
        listed = Grades.of_pairs(left[kept], right[kept], grades[kept], len(self.corpus))
        return super().search(variants, rng) | listed.to_arrays()

    def grades(self, found: Arrays) -> Grades | None:
        return Grades.from_arrays(found)

    def apart(self, found: Arrays) -> PairTest:
        unrelated = super().apart(found)
        graded, low = (IndexLists.from_arrays(found, name) for name in ("partners", "hard_negatives"))
        return lambda anchors, candidates: np.where(
            graded.contains(anchors, candidates),
            low.contains(anchors, candidates),
            unrelated(anchors, candidates),
        )

    def remarks(self, found: Arrays) -> Iterator[str]:
        grades = self.graded[2]
        yield (
            f"{len(grades):,} pairs are graded from {grades.min():g} to {grades.max():g}, and are ranked by "
            f"that. From {self.alike:g} up they are also positives, and from {self.unlike:g} down negatives."
        )
        if blanks := len(self.corpus.pairs) - len(grades):
            yield f"{blanks:,} pairs have no score, so they count as any two examples do."

    def why_no_positives(self) -> str:
        if len(np.unique(self.graded[2])) < 2:
            return (
                f"the pairs do not differ in '{self.argument}'. Grade them, or use 'pairs' if all are alike."
            )
        return super().why_no_positives()
