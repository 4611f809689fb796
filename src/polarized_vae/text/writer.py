"""Codes to text, a batch at a time."""

import logging
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, cast

import numpy as np
import torch
from torch import Tensor

from polarized_vae.config import Decoding
from polarized_vae.text.copying.decoder import CopyDecoder
from polarized_vae.text.copying.spelling import spell
from polarized_vae.text.decoding import beam_search, generate
from polarized_vae.text.editing.draft import Draft
from polarized_vae.text.editing.edits import Edits
from polarized_vae.text.sequences import Sequences
from polarized_vae.text.verbatim import Verbatim
from polarized_vae.text.vocabulary import Vocabulary

if TYPE_CHECKING:
    from polarized_vae.model.network import Network

logger = logging.getLogger(__name__)

_ROWS = 512  # hypotheses decoded together

# What a content word costs, in nats, when it is not in the source: meaning counts for more than structure.
# Ranking weighs added words itself, and a high cost makes a beam fill the gaps with articles instead.
_INVENTION_COST, _RANKED_INVENTION_COST = 4.0, 2.0

Speller = Callable[[list[int]], str]
Sources = Sequences | Edits | None


class Writer:
    """`sources` are the examples that a copying decoder takes words from: one for each code, or None."""

    def __init__(self, network: "Network", vocabulary: Vocabulary, max_words: int) -> None:
        self._decoder, self._vocabulary, self._limit = network.decoder, vocabulary, max_words
        self._device = next(network.parameters()).device

    @torch.no_grad()
    def write(
        self, codes: Tensor, sources: Sources, decoding: Decoding, generator: torch.Generator
    ) -> list[str]:
        texts, stopped = [""] * len(codes), 0
        for rows, state, spellers in self._batches(codes, sources, decoding.beam, _INVENTION_COST):
            sentences = generate(self._decoder, state, decoding, self._limit, generator)
            for row, tokens, speller in zip(rows, sentences, spellers, strict=True):
                texts[row] = speller(tokens[: self._limit])
                stopped += len(tokens) > self._limit
        if stopped:
            logger.warning(
                "%d of %d outputs had not ended at the limit of %d words (the decoding option max_words).",
                *(stopped, len(codes), self._limit),
            )
        return texts

    @torch.no_grad()
    def alternatives(self, codes: Tensor, sources: Sources, width: int) -> list[list[tuple[str, float]]]:
        """For each code, a beam's ended texts with their mean log-probability, best first."""
        found: list[list[tuple[str, float]]] = [[] for _ in codes]
        for rows, state, spellers in self._batches(codes, sources, width, _RANKED_INVENTION_COST):
            beams = beam_search(self._decoder, state, width, self._limit)
            for row, beam, speller in zip(rows, beams, spellers, strict=True):
                found[row] = [
                    (speller(tokens), score) for tokens, score in beam if len(tokens) <= self._limit
                ]
        return found

    def _batches(
        self, codes: Tensor, sources: Sources, width: int, invention_cost: float
    ) -> Iterator[tuple[np.ndarray, Any, list[Speller]]]:
        order = np.arange(len(codes)) if sources is None else np.argsort(sources.lengths, kind="stable")
        for start in range(0, len(order), _ROWS // width):
            rows = order[start : start + _ROWS // width]
            part = codes[rows].to(self._device)
            if isinstance(sources, Edits):
                yield rows, *self._editing(part, sources.select(rows))
            elif isinstance(self._decoder, CopyDecoder):
                chosen = self._decoder.lexicon.blanks(len(rows)) if sources is None else sources.select(rows)
                yield rows, *self._copying(part, chosen, invention_cost)
            else:
                yield rows, self._decoder.start(part), [self._vocabulary.decode] * len(rows)

    def _copying(self, codes: Tensor, sources: Sequences, invention_cost: float) -> tuple[Any, list[Speller]]:
        memory, lexicon = self._decoder.remember(sources), self._decoder.lexicon
        state = self._decoder.start(codes, memory, invention_cost)
        return state, [partial(spell, lexicon=lexicon, sources=sources, places=own) for own in memory.places]

    def _editing(self, codes: Tensor, edits: Edits) -> tuple[Any, list[Speller]]:
        draft, vocabulary = Draft.of(edits.sources, edits.hidden), cast(Verbatim, self._vocabulary)
        state = self._decoder.start(codes, draft, edits.barred_ids())
        return state, [
            partial(vocabulary.spell, source=edits.sources.select(np.array([row])), places=own)
            for row, own in enumerate(draft.places)
        ]
