"""`pairs[:FILE]`: two examples are alike if the corpus, or a file beside it, lists them as a pair."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import numpy as np

from polarized_vae.criteria.base.linked import LinkedCriterion, Links
from polarized_vae.criteria.base.pair_file import read_pair_file
from polarized_vae.data import Pairs
from polarized_vae.data.verdicts import UNLIKE, are_alike, verdicts_of
from polarized_vae.support.cache import Arrays


class ListedPairs(LinkedCriterion):
    usage = "pairs[:FILE]"

    @cached_property
    def _listed(self) -> tuple[Pairs, list[str]]:
        """The pairs within the corpus, and from each other pair an example that it lacks."""
        if self.argument:
            return read_pair_file(Path(self.argument).expanduser(), self.corpus)
        return self.corpus.pairs, []

    def links(self) -> Links:
        pairs, verdicts = self._listed[0], self._verdicts
        unlike = [verdict in UNLIKE for verdict in verdicts]
        return Links(pairs.left, pairs.right, np.array(are_alike(verdicts), bool), np.array(unlike, bool))

    @cached_property
    def _verdicts(self) -> list[str]:
        return verdicts_of(self._listed[0])

    def remarks(self, found: Arrays) -> Iterator[str]:
        pairs, links = self._listed[0], self.links()
        if not any(self._verdicts):
            yield f"The {len(pairs):,} pairs have no labels, so all count as alike."
        else:
            alike, unlike = links.alike.sum(), links.unlike.sum()
            yield f"{alike:,} pairs are alike, {unlike:,} unlike and {len(pairs) - alike - unlike:,} neither."

    def cautions(self, found: Arrays) -> Iterator[str]:
        if unknown := self._listed[1]:
            yield (
                f"Left out {len(unknown):,} pairs of {self.argument} that name an example outside the "
                f"training data, such as '{unknown[0]:.80}'."
            )

    def why_no_positives(self) -> str:
        pairs, unknown = self._listed
        if len(pairs):
            return "no pair of different examples is labelled as alike. Label some 1, yes or entailment."
        if unknown:
            return (
                f"all {len(unknown):,} pairs of {self.argument} name an example outside the training data, "
                f"such as '{unknown[0]:.80}'. Write each example as the data does, or add it there."
            )
        return (
            "the data has no pairs. Give a table with the columns sentence1 and sentence2, "
            "or name a file of pairs, as in 'pairs:FILE'."
        )
