"""Batches that waste little of the backbone's work."""

import numpy as np

from polarized_vae.text.pretrained.sentences import Sentences


def family_batches(sentences: Sentences, count: int, rng: np.random.Generator) -> list[np.ndarray]:
    """An epoch as `count` batches of rows, in random order.

    A source's rewrites stay together, so that it is encoded once, and with families of their own length.
    """
    sources = sentences.ids if sentences.sources is None else sentences.sources
    numbers: dict[tuple[int, ...], int] = {}
    pairs = zip(sources, sentences.ids, strict=True)
    families = np.array([numbers.setdefault(source or own, len(numbers)) for source, own in pairs])
    longest = np.zeros(len(numbers))
    np.maximum.at(longest, families, sentences.lengths)
    order = np.argsort((longest + rng.uniform(0, 2, len(longest)))[families], kind="stable")
    batches = np.array_split(order, count)
    return [batches[at] for at in rng.permutation(count)]
