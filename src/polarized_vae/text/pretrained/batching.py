"""Batches that waste little of the backbone's work."""

import numpy as np

from polarized_vae.model.sampling import AnchorSampler
from polarized_vae.text.pretrained.sentences import Sentences


class FamilySampler(AnchorSampler):
    """A source's rewrites stay together, so that it is encoded once, and with families of their length."""

    def __init__(self, sentences: Sentences) -> None:
        super().__init__(np.arange(len(sentences)))
        sources = sentences.ids if sentences.sources is None else sentences.sources
        numbers: dict[tuple[int, ...], int] = {}
        pairs = zip(sources, sentences.ids, strict=True)
        self._families = np.array([numbers.setdefault(source or own, len(numbers)) for source, own in pairs])
        self._longest = np.zeros(len(numbers))
        np.maximum.at(self._longest, self._families, sentences.lengths)

    def batches(self, count: int, rng: np.random.Generator) -> list[np.ndarray]:
        lengths = self._longest + rng.uniform(0, 2, len(self._longest))
        order = np.argsort(lengths[self._families], kind="stable")
        batches = np.array_split(np.resize(order, max(count, len(order))), count)
        return [batches[at] for at in rng.permutation(count)]
