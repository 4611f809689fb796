"""Codes to text, a batch at a time."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from polarized_vae.config import Decoding
from polarized_vae.model.inputs import Inputs
from polarized_vae.model.network import Network
from polarized_vae.text.decoding import beam_search, generate
from polarized_vae.text.vocabulary import Vocabulary

_ROWS = 512  # hypotheses decoded together

Speller = Callable[[list[int]], str]


class Draft(NamedTuple):
    text: str
    ended: bool  # False if the limit of words stopped it


class Writer(ABC):
    """Drives one kind of decoder. `sources` are what it may take words from: one for each code, or None."""

    def __init__(self, network: Network, vocabulary: Vocabulary, max_words: int) -> None:
        self._decoder, self._vocabulary, self._limit = network.decoder, vocabulary, max_words
        self._device = next(network.parameters()).device

    @abstractmethod
    def start(self, codes: Tensor, sources: Any, ranked: bool) -> tuple[Any, list[Speller]]:
        """The decoder's first state, and for each row the function from its tokens to its text."""

    @torch.no_grad()
    def write(
        self, codes: Tensor, sources: Inputs | None, decoding: Decoding, generator: torch.Generator
    ) -> list[Draft]:
        drafts = [Draft("", True)] * len(codes)
        for rows, state, spellers in self._batches(codes, sources, decoding.beam, ranked=False):
            sentences = generate(self._decoder, state, decoding, self._limit, generator)
            for row, tokens, speller in zip(rows, sentences, spellers, strict=True):
                drafts[row] = Draft(speller(tokens[: self._limit]), len(tokens) <= self._limit)
        return drafts

    @torch.no_grad()
    def alternatives(
        self, codes: Tensor, sources: Inputs | None, width: int
    ) -> list[list[tuple[str, float]]]:
        """For each code, a beam's ended texts with their mean log-probability, best first."""
        found: list[list[tuple[str, float]]] = [[] for _ in codes]
        for rows, state, spellers in self._batches(codes, sources, width, ranked=True):
            beams = beam_search(self._decoder, state, width, self._limit)
            for row, beam, speller in zip(rows, beams, spellers, strict=True):
                found[row] = [
                    (speller(tokens), score) for tokens, score in beam if len(tokens) <= self._limit
                ]
        return found

    def _batches(
        self, codes: Tensor, sources: Inputs | None, width: int, ranked: bool
    ) -> Iterator[tuple[np.ndarray, Any, list[Speller]]]:
        order = np.arange(len(codes)) if sources is None else np.argsort(sources.lengths, kind="stable")
        for start in range(0, len(order), _ROWS // width):
            rows = order[start : start + _ROWS // width]
            chosen = None if sources is None else sources.select(rows)
            yield rows, *self.start(codes[rows].to(self._device), chosen, ranked)
