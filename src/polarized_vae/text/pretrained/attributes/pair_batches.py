"""The minimal pairs that each step of training takes, beside the user's rows."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from string import capwords
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer
from torch import distributed

from polarized_vae.text.pretrained.attributes.minimal_pairs import NEUTRAL, Pair, pairs_of, written_tokens
from polarized_vae.text.pretrained.sentences import token_ids

_BATCH = 32
_PASSES, _MOST_BATCHES = 4, 2400  # for each contrast, whichever is less
_LAG = 0.1  # of the steps. A run that is only so far behind skips nothing
_RIVALS = 8000
_HELD_OUT = 0.01  # of the pairs, for the dev loss
# Shares of the pairs. With these the decoder learns to change only what lacks the wanted value.
_COPIED, _HALF_DONE = 0.05, 0.25
_TITLE_WORDS, _TITLED = 6, 0.15  # so short a sentence is put in title case so often


class Rewriting(NamedTuple):
    source: str
    target: str
    side: int  # of the target
    tags: np.ndarray  # see `Pair.tags`, of the source

    def token_tags(self, offsets: Sequence[tuple[int, int]]) -> list[int]:
        """`offsets` are in the source with a space before it. A token's own space does not count."""
        tags = np.where([each.isspace() for each in self.source], NEUTRAL, self.tags)
        return [int(tags[max(start - 1, 0) : stop - 1].min(initial=NEUTRAL)) for start, stop in offsets]


class PairBatches:
    """A pass goes through each subspace's contrast once. Every other pass rewrites the other way.

    The last goes from the originals to their opposites, which are plainer, as an edit should be.
    """

    def __init__(self, contrasts: Mapping[str, str], tokenizer: Tokenizer) -> None:
        """`contrasts` are by subspace."""
        self._contrasts, self._tokenizer = tuple(contrasts.items()), tokenizer
        self._rank, self._processes = 0, 1
        if distributed.is_available() and distributed.is_initialized():
            self._rank, self._processes = distributed.get_rank(), distributed.get_world_size()
        self._batches = sum(_batch_count(_split(own)[1]) for own in contrasts.values())
        self.steps = min(_PASSES * self._batches, _MOST_BATCHES * len(contrasts)) // self._processes
        self._tokens = sorted(set().union(*(written_tokens(own, tokenizer) for own in contrasts.values())))

    def due_by(self, done: float) -> int:
        """The step to skip to at this share of a run, so that one cut short ends in the last pass too."""
        return int((done - _LAG) * self.steps)

    def training(self, step: int) -> tuple[str, list[Rewriting]]:
        """The subspace, and the batch."""
        passes, place = divmod((step - self.steps) * self._processes + self._rank, self._batches)
        return _pass(self._contrasts, self._tokenizer, abs(passes))[place]

    def rivals(self, writable: Sequence[int], rng: np.random.Generator) -> list[int]:
        """The tokens of a step's softmax. A small contrast has few, and the rest would never be ruled out."""
        if (lacking := min(_RIVALS - len(self._tokens), len(writable))) <= 0:
            return self._tokens
        return [*self._tokens, *rng.choice(writable, lacking, replace=False).tolist()]

    def held_out(self, rng: np.random.Generator) -> tuple[str, list[Rewriting]]:
        name, contrast = self._contrasts[rng.integers(len(self._contrasts))]
        pairs = _split(contrast)[0]
        chosen = (pairs[at] for at in rng.permutation(len(pairs))[: 3 * _BATCH])
        return name, [_rewriting(pair, np.zeros(pair.places, bool), True) for pair in chosen]


def _split(contrast: str) -> tuple[list[Pair], list[Pair]]:
    count = 1 + int(_HELD_OUT * len(pairs := pairs_of(contrast)))
    return pairs[:count], pairs[count:]


def _batch_count(pairs: Sequence[Pair]) -> int:
    return -(-len(pairs) // _BATCH)


@lru_cache(maxsize=1)
def _pass(
    contrasts: tuple[tuple[str, str], ...], tokenizer: Tokenizer, from_end: int
) -> list[tuple[str, list[Rewriting]]]:
    """In a batch, the longer sentence of each pair has as many tokens, so there is little padding."""
    rng, batches = np.random.default_rng(from_end), []
    for name, contrast in contrasts:
        pairs = _split(contrast)[1]
        found = [_varied(pair, from_end % 2 == 0, rng) for pair in pairs]
        ids = token_ids(tokenizer, [text for own in found for text in (own.source, own.target)])
        lengths = np.reshape(list(map(len, ids)), (-1, 2)).max(1)
        parts = np.array_split(np.argsort(lengths + rng.random(len(found))), _batch_count(pairs))
        batches += [(name, [found[at] for at in part]) for part in parts]
    return [batches[at] for at in rng.permutation(len(batches))]


def _varied(pair: Pair, back: bool, rng: np.random.Generator) -> Rewriting:
    draw, opposite = rng.random(), np.full(pair.places, back)
    if _COPIED <= draw < _COPIED + _HALF_DONE and pair.places > 1:
        opposite[rng.integers(pair.places)] = not back
    found = _rewriting(pair, opposite, back if draw < _COPIED else not back)
    if found.source.count(" ") < _TITLE_WORDS and rng.random() < _TITLED:
        return found._replace(source=capwords(found.source, " "), target=capwords(found.target, " "))
    return found


def _rewriting(pair: Pair, source: np.ndarray, target: bool) -> Rewriting:
    """Both say where they have the opposite."""
    return Rewriting(pair.text(source), pair.text(target), pair.side ^ target, pair.tags(source))
