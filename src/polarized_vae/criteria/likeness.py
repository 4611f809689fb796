"""A function of two examples, which can only be asked about a sample of all the pairs."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from polarized_vae.config import MiningConfig
from polarized_vae.criteria.mining.index_lists import IndexLists
from polarized_vae.criteria.mining.relation import PairTest
from polarized_vae.criteria.mining.shortlist import min_hash_order
from polarized_vae.criteria.mining.words import word_ids
from polarized_vae.criteria.score import Graded, Score
from polarized_vae.data import Corpus
from polarized_vae.support.cache import Arrays
from polarized_vae.support.progress import progress

CALLS, CALLS_PER_EXAMPLE = 250_000, 16  # whichever allows more
_RARE = 0.02  # if so few random pairs are not unlike, an unasked pair may be taken for unlike
_CHUNK = 4096


class Likeness(Score):
    alike_share, unlike_share = 0.9, 0.5  # these pairs are mostly random, unlike those that people grade

    def __init__(
        self, corpus: Corpus, settings: MiningConfig, name: str, ask: Callable[[int, int], float]
    ) -> None:
        super().__init__(corpus, settings, name)
        self._ask = ask

    def check(self) -> None:
        return

    @cached_property
    def _sample(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Left, right, and whether the pair was drawn at random. For text, half are drawn by shared words."""
        size, rng = len(self.corpus), np.random.default_rng(0)
        if size * (size - 1) // 2 <= CALLS:
            left, right = np.triu_indices(size, 1)
            return left, right, np.ones(len(left), bool)
        count = max(CALLS // size, CALLS_PER_EXAMPLE)
        at_random = count // 2 if self.corpus.medium == "text" else count
        orders = [rng.permutation(size) for _ in range(at_random)]
        if at_random < count:
            words = word_ids(self.corpus.examples)
            weights = np.log1p(size / np.bincount(words.indices)) ** 2
            orders += [min_hash_order(words, weights, rng) for _ in range(count - at_random)]
        ends = np.stack(orders)[:, :-1].ravel(), np.stack(orders)[:, 1:].ravel()
        pairs, firsts = np.unique(np.minimum(*ends) * size + np.maximum(*ends), return_index=True)
        return pairs // size, pairs % size, firsts < at_random * (size - 1)

    @cached_property
    def _answers(self) -> np.ndarray:
        left, right, _ = self._sample
        answers = np.empty(len(left))
        with progress(f"Asking {self.argument}", len(left)) as advance:
            for part in (slice(start, start + _CHUNK) for start in range(0, len(left), _CHUNK)):
                answers[part] = list(map(self._ask, left[part].tolist(), right[part].tolist()))
                advance(_CHUNK)
        return answers

    def listed(self) -> Graded:
        return self._sample[0], self._sample[1], self._answers

    def negatives_are_scarce(self) -> bool:
        asked_all = 2 * len(self._answers) == len(self.corpus) * (len(self.corpus) - 1)
        return not asked_all and (self._answers[self._sample[2]] <= self.unlike).mean() < 1 - _RARE

    def apart(self, found: Arrays) -> PairTest:
        if self.negatives_are_scarce():
            return IndexLists.from_arrays(found, "hard_negatives").contains
        return super().apart(found)

    def remarks(self, found: Arrays) -> Iterator[str]:
        size = len(self.corpus)
        yield f"The function was asked about {len(self._answers):,} of the {size * (size - 1) // 2:,} pairs."
        if not np.isin(self.graded[2], (0, 1)).all():
            yield f"From {self.alike:g} up they are positives, and from {self.unlike:g} down negatives."

    def why_no_positives(self) -> str:
        if len(np.unique(self.graded[2])) < 2:
            return (
                f"the function gave one answer for all {len(self._answers):,} pairs that it was asked about. "
                "If alike pairs are rare, give an object whose method pairs(examples) lists them."
            )
        return super().why_no_positives()
