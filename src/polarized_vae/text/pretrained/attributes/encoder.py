"""The backbone's encoder without adapters. The subspaces, the markers and the infiller read through it."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from polarized_vae.text.pretrained.backbone import Backbone, Checkpoint
from polarized_vae.text.pretrained.int8.bart import Int8Bart, is_bart
from polarized_vae.text.pretrained.sentences import Ids, Sentences

_REMEMBERED = 8192  # sentences, of about 25 kB each: a small corpus is encoded only once
_WINDOW = 512  # tokens: the backbone has only so many positions
_DROPOUT = 0.2


class FrozenEncoder(Backbone):
    _here: Tensor  # it has no parameter to tell its device

    def __init__(self, checkpoint: Checkpoint, tokenizer: Tokenizer) -> None:
        super().__init__(checkpoint, "AutoModelForSeq2SeqLM", 1, adapted="")
        self.register_buffer("_here", torch.zeros(0), persistent=False)
        *self.before, self.end = tokenizer.encode("").ids
        self.width = checkpoint.table.shape[1]

    @property
    def device(self) -> torch.device:
        return self._here.device

    @torch.no_grad()
    def encode(self, ids: Ids) -> Tensor:
        """[tokens, width] on the CPU, with the special tokens at both ends."""
        framed = (*self.before, *ids, self.end)
        return torch.cat([self._window(framed[at : at + _WINDOW]) for at in range(0, len(framed), _WINDOW)])

    def _window(self, framed: Ids) -> Tensor:
        if self.suits_int8 and is_bart(self.checkpoint.config):
            return self._int8.encode([framed])[0]
        inputs = torch.tensor([framed], device=self.device)
        return self.model.get_encoder()(input_ids=inputs).last_hidden_state[0].float().cpu()

    def states(self, ids: Ids) -> Tensor:
        """As `encode`, for a sentence that will be asked for again."""
        return self._remembered(ids).float()

    def pooled(self, sentences: Sequence[Ids]) -> Tensor:
        return torch.stack([self.states(ids).mean(0) for ids in sentences])

    @cached_property
    def _remembered(self) -> Callable[[Ids], Tensor]:
        return lru_cache(_REMEMBERED)(lambda ids: self.encode(ids).bfloat16())

    @cached_property
    def _int8(self) -> Int8Bart:
        return Int8Bart(self, [self.end])

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in super().__getstate__().items() if key != "_remembered"}


class PooledEncoder(nn.Module):
    """The mean of a sentence's frozen states, standardised."""

    centre: Tensor
    scale: Tensor

    def __init__(self, frozen: FrozenEncoder) -> None:
        super().__init__()
        self.frozen, self.output_size, self.dropout = frozen, frozen.width, nn.Dropout(_DROPOUT)
        self.register_buffer("centre", torch.zeros(frozen.width))
        self.register_buffer("scale", torch.ones(frozen.width))

    def fit(self, sentences: Sequence[Ids]) -> None:
        pooled = self.frozen.pooled(sentences)
        self.centre.copy_(pooled.mean(0))
        self.scale.copy_(pooled.std(0).clamp(min=1e-4))

    def forward(self, sentences: Sentences) -> Tensor:
        pooled = self.frozen.pooled(list(sentences.ids)).to(self.centre.device)
        return self.dropout((pooled - self.centre) / self.scale)
