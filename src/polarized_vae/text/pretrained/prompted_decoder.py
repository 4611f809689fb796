"""What the paraphraser and the attribute editor share: a backbone that reads a source and a prompt."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from polarized_vae.text.pretrained.backbone import Backbone, Checkpoint
from polarized_vae.text.pretrained.int8.bart import Int8Bart, Int8Steps, is_bart
from polarized_vae.text.pretrained.prompts import Memory, Prompt, Steps
from polarized_vae.text.pretrained.sentences import Ids, padded
from polarized_vae.text.pretrained.short_lists import ShortLists
from polarized_vae.text.pretrained.torch_steps import TorchSteps, decoder_states

_ADAPTED = r"(en|de)coder\.(?!.*(embed|relative_attention_bias)).*"  # every projection


class PromptedDecoder(nn.Module):
    writable: Tensor  # ids of the tokens that it may write although the source lacks them
    meaning_size = 0

    def __init__(
        self, checkpoint: Checkpoint, rank: int, tokenizer: Tokenizer, writable: Sequence[int]
    ) -> None:
        super().__init__()
        self.backbone = Backbone(checkpoint, "AutoModelForSeq2SeqLM", rank, _ADAPTED)
        self.tokenizer, self.short_lists = tokenizer, ShortLists(checkpoint, tokenizer)
        *self._before, self.end = tokenizer.encode("").ids
        self.opening = (checkpoint.config["decoder_start_token_id"], *self._before)
        self.register_buffer("writable", torch.tensor([*writable, self.end]).unique(), persistent=False)
        self._width, self._embedding_scale = checkpoint.table.shape[1], float(checkpoint.table[:1024].std())

    @property
    def device(self) -> torch.device:
        return self.writable.device

    @cached_property
    def _int8(self) -> Int8Bart:
        return Int8Bart(self.backbone, self.writable.tolist())

    @property
    def _in_int8(self) -> bool:
        return self.backbone.suits_int8 and is_bart(self.backbone.checkpoint.config)

    def remember(self, sources: Sequence[Ids]) -> Memory:
        """Each distinct source is encoded once."""
        distinct = {source: at for at, source in enumerate(dict.fromkeys(sources))}
        framed = [(*self._before, *source, self.end) for source in distinct]
        ids, real = padded(framed, self.device)
        if self._in_int8:
            states = self._int8.encode(framed)
        else:
            states = self.backbone.model.get_encoder()(input_ids=ids, attention_mask=real).last_hidden_state
        filled = real.new_tensor([bool(source) for source in distinct])
        return Memory(
            states, real & filled[:, None], ids.new_tensor([distinct[source] for source in sources])
        )

    def prompt(self, meaning: Tensor, style: Tensor, memory: Memory) -> Prompt:
        raise NotImplementedError

    def start(self, prompt: Prompt, extra: np.ndarray) -> Steps:
        """`extra` are the tokens that it may write besides the writable ones."""
        if self._in_int8:
            return Int8Steps(self._int8, prompt, extra)
        return TorchSteps(self.backbone, prompt, np.concatenate([self.writable.cpu().numpy(), extra]))

    def _states(self, ids: Tensor, prompt: Prompt) -> Tensor:
        """[rows, tokens, width]: the state from which each of `ids` is predicted."""
        inputs = torch.cat([ids.new_tensor(self.opening).expand(len(ids), -1), ids[:, :-1]], 1)
        states = decoder_states(self.backbone, inputs, prompt.shift, *prompt.joined())
        return states[:, len(self.opening) - 1 :]
