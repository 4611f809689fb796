"""Edits of a whole sentence, for a subspace that has learned from minimal pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from rapidfuzz.distance import Levenshtein
from torch import Tensor

from polarized_vae.config import Decoding
from polarized_vae.text.pretrained.attributes.decoder import Infiller
from polarized_vae.text.pretrained.attributes.minimal_pairs import NEUTRAL
from polarized_vae.text.pretrained.edits import words
from polarized_vae.text.pretrained.generation import Job, beams
from polarized_vae.text.pretrained.sentences import Ids, token_ids

# All were chosen on the reviews' dev rows.
_BEAM = 6
_COPYING_OLD = 6.0  # nats, for a token that surely has the old value
_COPYING_FIXED = -12.0  # for a protected one
_PERHAPS_OLD, _SURELY_OLD = 0.4, 0.8  # the probability of a token
_LEAST_PROBABILITY = 1e-3


class _Tagged(NamedTuple):
    """For each token, the probability that it marks the old value, the wanted one, or neither."""

    ids: Ids
    old: np.ndarray
    new: np.ndarray
    neutral: np.ndarray


@dataclass(frozen=True)
class SentenceEdits:
    infiller: Infiller
    subspace: str
    side: int  # the wanted one
    text: str

    @classmethod
    def towards(cls, infiller: Infiller, subspace: str, wanted: int, text: str) -> "SentenceEdits | None":
        """None unless the subspace has pairs with the `wanted` class on one side."""
        sides = infiller.markers[subspace].sides.tolist()
        return cls(infiller, subspace, sides.index(wanted), text) if wanted in sides else None

    @property
    def keeps_meaning(self) -> bool:
        return bool(self.infiller.markers[self.subspace].keeps_meaning)

    @cached_property
    def _source(self) -> _Tagged:
        return self._tagged([self.text])[0]

    def is_unmarked(self) -> bool:
        """With no opinion to reverse, the decoder would reverse a fact."""
        return bool(self._source.old.max() < _PERHAPS_OLD)

    def finds_old_value(self) -> bool:
        return bool(self._source.old.max() > max(_SURELY_OLD, self._source.new.max()))

    def propose(
        self,
        fixed: Sequence[tuple[int, int]],
        codes: Tensor,
        decoding: Decoding,
        count: int,
        generator: torch.Generator,
    ) -> dict[str, dict[str, float]]:
        """Each edit, with its scores. One search is free, and one is pushed off the old value's tokens."""
        text, source, style = self.text, self._source, self.infiller.only(codes, self.subspace)
        offsets = self.infiller.tokenizer.encode(f" {text.strip()}", add_special_tokens=False).offsets
        is_fixed = [any(start < last - 1 <= stop for start, stop in fixed) for _, last in offsets]
        costs = [np.where(is_fixed, _COPYING_FIXED, own * source.old) for own in (_COPYING_OLD, 0)]
        jobs = [Job(source.ids, style, own) for own in costs[: 1 + decoding.ranks]]
        if decoding.ranks:
            decoding = decoding.model_copy(update={"beam": max(_BEAM, count)})
        outputs = [output for own in beams(self.infiller, jobs, decoding, generator) for output in own]
        found = {
            own.text: sum(own.surprises)
            for own in outputs
            if own.ended and words(own.text) not in ([], words(text))
        }
        return {
            edit: {"surprise": surprise} | _scores(source, tagged)
            for (edit, surprise), tagged in zip(found.items(), self._tagged(list(found)), strict=True)
        }

    @torch.no_grad()
    def _tagged(self, texts: Sequence[str]) -> list[_Tagged]:
        if not (sentences := token_ids(self.infiller.tokenizer, texts)):
            return []
        logits = self.infiller.tag_logits(self.subspace, self.infiller.remember(sentences))
        shares = logits.softmax(-1)[..., [1 - self.side, self.side, NEUTRAL]].cpu().numpy()
        return [_Tagged(ids, *own[: len(ids)].T) for ids, own in zip(sentences, shares, strict=True)]


def _scores(source: _Tagged, edit: _Tagged) -> dict[str, float]:
    copied = np.zeros(len(source.ids), bool)
    for start, _, size in Levenshtein.opcodes(source.ids, edit.ids).as_matching_blocks():
        copied[start : start + size] = True
    return {
        "old_left": edit.old.max(),
        "old_trace": np.log1p(edit.old.max() / _LEAST_PROBABILITY),
        "old_copied": (source.old * copied).max(),
        "neutral_dropped": source.neutral[~copied].sum(),
        "mixed_source": source.new.max(),
    }
