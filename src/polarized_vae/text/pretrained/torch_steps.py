"""Decoding by `transformers`: for any backbone, on any device, and during training."""

from inspect import signature

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from polarized_vae.text.pretrained.backbone import Backbone
from polarized_vae.text.pretrained.prompts import Prompt


def decoder_states(
    backbone: Backbone, ids: Tensor, shift: Tensor, memory: Tensor, real: Tensor, cache: object = None
) -> Tensor:
    """[rows, tokens, width]. A `cache` holds the earlier tokens, and takes these."""
    decoder = backbone.model.get_decoder()
    # transformers renamed this argument within version 5, and ignores a name that it does not know.
    name = "cache" if "cache" in signature(decoder.forward).parameters else "past_key_values"
    return decoder(
        inputs_embeds=decoder.embed_tokens(ids) + shift,
        encoder_hidden_states=memory,
        encoder_attention_mask=real,
        use_cache=cache is not None,
        **{name: cache},
    ).last_hidden_state


def output_rows(backbone: Backbone, tokens: Tensor) -> Tensor:
    """The output layer for these tokens only: the whole of it would be 40% of the decoder's work."""
    rows = backbone.model.get_output_embeddings().weight.index_select(0, tokens)
    is_scaled = getattr(backbone.model.config, "scale_decoder_outputs", False)  # T5
    return rows * rows.shape[1] ** -0.5 if is_scaled else rows


class TorchSteps:
    """A `Steps`."""

    def __init__(self, backbone: Backbone, prompt: Prompt, tokens: np.ndarray) -> None:
        from transformers import DynamicCache, EncoderDecoderCache

        self._backbone, self._cache = backbone, EncoderDecoderCache(DynamicCache(), DynamicCache())
        self._inputs = [prompt.shift, *prompt.joined()]
        self._output = output_rows(backbone, self._tensor(tokens))

    def logits(self, ids: np.ndarray) -> np.ndarray:
        shift, memory, real = self._inputs
        states = decoder_states(self._backbone, self._tensor(ids)[:, None], shift, memory, real, self._cache)
        return functional.linear(states[:, -1], self._output).float().cpu().numpy()

    def keep(self, rows: np.ndarray) -> None:
        self._cache.reorder_cache(kept := self._tensor(rows))
        self._inputs = [own[kept] for own in self._inputs]

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.tensor(array, device=self._backbone.device)
