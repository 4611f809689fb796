"""The backbone as an infiller: it reads a draft, and writes the sentence that the codes ask for."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from polarized_vae.config import Config
from polarized_vae.text.pretrained.attributes.drafts import Draft, Source
from polarized_vae.text.pretrained.attributes.encoder import FrozenEncoder
from polarized_vae.text.pretrained.attributes.markers import Embeddings, Markers
from polarized_vae.text.pretrained.backbone import Backbone
from polarized_vae.text.pretrained.int8.bart import Int8Bart, Int8Steps, is_bart
from polarized_vae.text.pretrained.prompts import Memory, Prompt, Steps
from polarized_vae.text.pretrained.sentences import Sentences, padded
from polarized_vae.text.pretrained.torch_steps import TorchSteps, decoder_states, output_rows

_ADAPTED = r"decoder\.(?!.*(embed|relative_attention_bias)).*"  # so no gradient passes through the encoder
_MASKS = ("<mask>", "<extra_id_0>", "<pad>")  # BART's, T5's, and a last resort
_HIDDEN, _SLOTS = 64, 2
_PROMPT_SCALE = 0.3  # of the vectors that it joins

_THRESHOLDS = (0.9, 2.0)  # training masks the words whose evidence is above one drawn between these
_WIDENED, _OPENED = 0.1, 0.15  # chances that a gap takes the next word, and that a draft has an empty gap
_COPIES_SCORED = 0.25  # of the tokens far from a gap, which the backbone copies well already


class Infiller(nn.Module):
    writable: Tensor  # ids of the tokens that may go in a gap

    def __init__(
        self, config: Config, frozen: FrozenEncoder, rank: int, tokenizer: Tokenizer, writable: Sequence[int]
    ) -> None:
        super().__init__()
        checkpoint, subspaces = frozen.checkpoint, config.subspaces.values()
        self.frozen, self.tokenizer = frozen, tokenizer
        self.backbone = Backbone(checkpoint, "AutoModelForSeq2SeqLM", rank, _ADAPTED)
        self.opening, self.end = (checkpoint.config["decoder_start_token_id"], *frozen.before), frozen.end
        self._mask = next((own for own in map(tokenizer.token_to_id, _MASKS) if own is not None), self.end)
        self.register_buffer("writable", torch.tensor([*writable, self.end]).unique(), persistent=False)

        self.markers: Mapping[str, Markers] = {
            name: Markers(own.values, frozen)
            for name, own in config.subspaces.items()
            if own.labelled and own.values
        }
        self.stored_markers = nn.ModuleList(self.markers.values())
        self.embeddings = Embeddings(frozen)
        self._memory = next(own.memory for own in subspaces if own.memory)
        self._is_label = np.concatenate([np.full(own.size, own.labelled) for own in subspaces])
        self._embedding_scale = float(checkpoint.table[:1024].std())
        last = nn.Linear(_HIDDEN, (_SLOTS + 1) * frozen.width)
        nn.init.normal_(last.weight, std=0.02)
        self.from_codes = nn.Sequential(nn.Linear(len(self._is_label), _HIDDEN), nn.GELU(), last)

    @property
    def device(self) -> torch.device:
        return self.writable.device

    @cached_property
    def writable_embeddings(self) -> np.ndarray:
        return self.embeddings.of(self.writable.cpu().numpy())

    @cached_property
    def starts_word(self) -> np.ndarray:
        """For each writable token."""
        return np.array(
            [str(self.tokenizer.id_to_token(own)).startswith(("Ġ", "▁")) for own in self.writable.tolist()]
        )

    @cached_property
    def _int8(self) -> Int8Bart:
        return Int8Bart(self.backbone, self.writable.tolist())

    def prompt(self, codes: Tensor, drafts: Sequence[Draft]) -> Prompt:
        """Only a blank draft gets the codes of unlabelled subspaces, which could leak the masked words."""
        encoded = [self.frozen.encode(draft.masked(self._mask)) for draft in drafts]
        states = nn.utils.rnn.pad_sequence(encoded, batch_first=True).to(self.device)
        real = padded([[0] * len(own) for own in encoded], self.device)[1]
        given = self._is_label | np.array([not draft.source.ids for draft in drafts])[:, None]
        vectors = self.from_codes(codes.to(self.device) * torch.from_numpy(given).to(self.device))
        shift, slots = (_PROMPT_SCALE * vectors).view(len(drafts), _SLOTS + 1, -1).split([1, _SLOTS], 1)
        memory = Memory(states, real, torch.arange(len(drafts), device=self.device))
        return Prompt(memory, slots, real.new_ones(len(drafts), _SLOTS), self._embedding_scale * shift)

    def start(self, prompt: Prompt, extra: np.ndarray) -> Steps:
        """`extra` are the tokens that it scores besides the writable ones."""
        if self.backbone.suits_int8 and is_bart(self.backbone.checkpoint.config):
            return Int8Steps(self._int8, prompt, extra)
        return TorchSteps(self.backbone, prompt, np.concatenate([self.writable.cpu().numpy(), extra]))

    def forward(self, codes: Tensor, anchors: Sentences, rng: np.random.Generator, _: Sentences) -> Tensor:
        """The anchors' mean negative log-likelihood, each given a draft of itself."""
        self.backbone.has_trained = True
        drafts = [self._damaged(text, rng) for text in anchors.texts]
        prompt = self.prompt(codes, drafts)
        ids, real = padded([(*own, self.end) for own in anchors.ids], self.device)
        inputs = torch.cat([ids.new_tensor(self.opening).expand(len(ids), -1), ids[:, :-1]], 1)
        states = decoder_states(self.backbone, inputs, prompt.shift, *prompt.joined())
        scored = rng.random(ids.shape) < _COPIES_SCORED
        for own, draft in zip(scored, drafts, strict=True):
            for gap in draft.gaps:
                own[gap.first : gap.last + 2 if draft.source.ids else None] = True
        counted = real & torch.from_numpy(scored).to(self.device)
        tokens = torch.cat([self.writable, ids[real]]).unique()
        logits = functional.linear(
            states[:, len(self.opening) - 1 :][counted], output_rows(self.backbone, tokens)
        )
        wanted = torch.searchsorted(tokens, ids[counted])
        return functional.cross_entropy(logits.float(), wanted, reduction="sum") / len(anchors)

    def _damaged(self, text: str, rng: np.random.Generator) -> Draft:
        """One attribute's markers become gaps, and so do a few other words."""
        source = Source.of(self.tokenizer, text.strip())
        if not (count := len(source.words)) or rng.random() < self._memory.dropout:
            return Draft.blank()
        masked = rng.random(count) < self._memory.hide_words
        if self.markers:
            markers = list(self.markers.values())[rng.integers(len(self.markers))]
            evidence = source.by_word(markers.evidence(source.ids))
            masked |= evidence >= min(rng.uniform(*_THRESHOLDS), evidence.max())
        masked[1:] |= masked[:-1] & (rng.random(count - 1) < _WIDENED)
        return source.draft(np.flatnonzero(masked), rng.integers(count, size=int(rng.random() < _OPENED)))
