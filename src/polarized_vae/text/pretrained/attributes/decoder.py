"""The backbone as an editor: it reads a draft or a sentence, and writes the one that the codes ask for."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from polarized_vae.config import Config
from polarized_vae.text.layers.products import Factor
from polarized_vae.text.pretrained.attributes.drafts import Draft, Source
from polarized_vae.text.pretrained.attributes.encoder import FrozenEncoder
from polarized_vae.text.pretrained.attributes.markers import Embeddings, Markers
from polarized_vae.text.pretrained.attributes.minimal_pairs import NEUTRAL
from polarized_vae.text.pretrained.attributes.pair_batches import PairBatches
from polarized_vae.text.pretrained.prompted_decoder import PromptedDecoder
from polarized_vae.text.pretrained.prompts import Memory, Prompt
from polarized_vae.text.pretrained.sentences import Ids, Sentences, padded, token_ids
from polarized_vae.text.pretrained.torch_steps import output_rows

_MASKS = ("<mask>", "<extra_id_0>", "<pad>")  # BART's, T5's, and a last resort
_HIDDEN, _SLOTS = 64, 2
_PROMPT_SCALE = 0.3  # of the vectors that it joins

_THRESHOLDS = (0.9, 2.0)  # training masks the words whose evidence is above one drawn between these
_WIDENED, _OPENED = 0.1, 0.15  # chances that a gap takes the next word, and that a draft has an empty gap
_COPIES_SCORED = 0.25  # of the tokens far from a gap, which the backbone copies well already
_DRAFTS_BESIDE_PAIRS = 3  # in a step
_LONGER_DRAFTS = 0.2  # the chance that a step with no draft as short as its pairs takes longer ones
_TAG_WEIGHT = 0.7
_SCORED_TOGETHER = 128  # tokens, whose logits then stay in the processor's cache


class _Example(NamedTuple):
    source: Ids
    target: Ids
    codes: Tensor
    scored: np.ndarray  # for each token of the target, and its end
    tags: Sequence[int] = ()  # for each token of a pair's source: its side, or NEUTRAL


class Infiller(PromptedDecoder):
    """It fills the gaps of a draft. For a subspace that has minimal pairs, it also edits a whole sentence."""

    pair_steps: Tensor  # taken so far, so that a resumed run goes on through the pairs

    def __init__(
        self, config: Config, frozen: FrozenEncoder, rank: int, tokenizer: Tokenizer, writable: Sequence[int]
    ) -> None:
        super().__init__(frozen.checkpoint, rank, tokenizer, writable)
        self.frozen, subspaces = frozen, config.subspaces.values()
        masks = (own for own in map(tokenizer.token_to_id, _MASKS) if own is not None)
        # A fine-tuned BART may have lost the embedding of its tokenizer's mask.
        self._mask = next((own for own in masks if own < len(frozen.checkpoint.table)), self.end)
        self.markers: Mapping[str, Markers] = {
            name: Markers(own.values, frozen)
            for name, own in config.subspaces.items()
            if own.labelled and own.values
        }
        self.stored_markers = nn.ModuleList(self.markers.values())
        self.embeddings = Embeddings(frozen)
        self.taggers = nn.ModuleList(nn.Linear(frozen.width, NEUTRAL + 1) for _ in self.markers)
        self.pairs: PairBatches | None = None  # only in training
        self.register_buffer("pair_steps", torch.zeros((), dtype=torch.int64))
        self._memory = next(own.memory for own in subspaces if own.memory)
        self._owners = np.repeat(list(config.subspaces), [own.size for own in subspaces])
        self._is_label = np.concatenate([np.full(own.size, own.labelled) for own in subspaces])
        last = nn.Linear(_HIDDEN, (_SLOTS + 1) * frozen.width)
        nn.init.normal_(last.weight, std=0.02)
        self.from_codes = nn.Sequential(nn.Linear(len(self._is_label), _HIDDEN), nn.GELU(), last)

    @cached_property
    def writable_embeddings(self) -> np.ndarray:
        return self.embeddings.of(self.writable.cpu().numpy())

    @cached_property
    def starts_word(self) -> np.ndarray:
        """For each writable token."""
        return np.array(
            [str(self.tokenizer.id_to_token(own)).startswith(("Ġ", "▁")) for own in self.writable.tolist()]
        )

    def only(self, codes: Tensor, subspace: str) -> Tensor:
        """What it is told to edit a whole sentence: the pairs say nothing of the other subspaces."""
        return codes * codes.new_tensor(self._owners == subspace)

    def tag_logits(self, subspace: str, memory: Memory) -> Tensor:
        """[sentences, tokens, 3]: whether a token marks the first side, the second or neither."""
        tagger = self.taggers[list(self.markers).index(subspace)]
        return tagger(memory.states[:, len(self._before) :].float())[memory.rows]

    def prompt(self, meaning: Tensor, style: Tensor, memory: Memory) -> Prompt:
        """All codes come as the style."""
        vectors = _PROMPT_SCALE * self.from_codes(style.to(self.device))
        shift, slots = vectors.view(len(style), _SLOTS + 1, -1).split([1, _SLOTS], 1)
        return Prompt(memory, slots, memory.real.new_ones(len(style), _SLOTS), self._embedding_scale * shift)

    def draft_prompt(self, codes: Tensor, drafts: Sequence[Draft]) -> Prompt:
        given = torch.stack(list(map(self._given, codes, drafts)))
        return self.prompt(given[:, :0], given, self.remember([own.masked(self._mask) for own in drafts]))

    def _given(self, codes: Tensor, draft: Draft) -> Tensor:
        """Only a blank draft gets the codes of unlabelled subspaces, which could leak the masked words."""
        return codes * codes.new_tensor(self._is_label) if draft.source.ids else codes

    def forward(self, codes: Tensor, anchors: Sentences, rng: np.random.Generator, _: Sentences) -> Tensor:
        """The mean negative log-likelihood of the anchors, each given a draft of itself, and of the pairs."""
        self.backbone.has_trained = True
        name, examples = self._pair_examples(self.pairs, codes, anchors, rng) if self.pairs else ("", [])
        rows, rivals = np.arange(len(anchors)), self.writable
        if self.pairs and examples:
            rows = _rows_beside(anchors.lengths, max(len(own.target) for own in examples), rng)
            rivals = self.writable.new_tensor(self.pairs.rivals(self.writable.tolist(), rng))
        examples += [
            self._draft_example(codes[row], anchors.texts[row], anchors.ids[row], rng) for row in rows
        ]
        memory = self.remember([own.source for own in examples])
        loss = self._token_loss(examples, memory, rivals)
        # Every weight needs a gradient where processes average them.
        loss = loss + 0 * sum(own.sum() for own in self.taggers.parameters())
        if name:
            tags, known = padded([own.tags for own in examples], self.device)
            logits = self.tag_logits(name, memory)[:, : tags.shape[1]]
            loss = loss + _TAG_WEIGHT * functional.cross_entropy(logits[known], tags[known], reduction="sum")
        return loss / len(examples)

    def _token_loss(self, examples: Sequence[_Example], memory: Memory, rivals: Tensor) -> Tensor:
        """The softmax is over `rivals` and the examples' own tokens."""
        sources, targets, codes, scored, _ = zip(*examples, strict=True)
        ids, real = padded([(*own, self.end) for own in targets], self.device)
        counted, given = padded(scored, self.device)[0].bool(), torch.stack(codes)
        states = self._states(ids, self.prompt(given[:, :0], given, memory))
        tokens = torch.cat([rivals, ids[real], padded(sources, self.device)[0].flatten()]).unique()
        output = Factor(output_rows(self.backbone, tokens).T)
        wanted = torch.searchsorted(tokens, ids[counted])
        parts = zip(states[counted].split(_SCORED_TOGETHER), wanted.split(_SCORED_TOGETHER), strict=True)
        losses = [
            functional.cross_entropy(output.after(own).float(), at, reduction="sum") for own, at in parts
        ]
        return torch.stack(losses).sum()

    def _pair_examples(
        self, pairs: PairBatches, codes: Tensor, anchors: Sentences, rng: np.random.Generator
    ) -> tuple[str, list[_Example]]:
        """Each is decoded from the code of an anchor that has the wanted class, if the batch has one."""
        if self.training:
            name, batch = pairs.training(int(self.pair_steps))
            self.pair_steps += 1
        else:
            name, batch = pairs.held_out(rng)
        markers, codes = self.markers[name], self.only(codes, name)
        classes = np.array([markers.predict(ids) for ids in anchors.ids])
        givers = [np.flatnonzero(classes == own) for own in markers.sides.tolist()]
        examples = []
        for own in (own for own in batch if len(givers[own.side])):
            source = self.tokenizer.encode(f" {own.source}", add_special_tokens=False)
            (target,), giver = token_ids(self.tokenizer, [own.target]), rng.choice(givers[own.side])
            tags = own.token_tags(source.offsets)
            examples.append(
                _Example(tuple(source.ids), target, codes[giver], np.ones(len(target) + 1, bool), tags)
            )
        return name, examples

    def _draft_example(self, codes: Tensor, text: str, ids: Ids, rng: np.random.Generator) -> _Example:
        draft, scored = self._damaged(text, rng), rng.random(len(ids) + 1) < _COPIES_SCORED
        for gap in draft.gaps:
            scored[gap.first : gap.last + 2 if draft.source.ids else None] = True
        return _Example(draft.masked(self._mask), ids, self._given(codes, draft), scored)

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


def _rows_beside(lengths: np.ndarray, longest: int, rng: np.random.Generator) -> np.ndarray:
    """The anchors to draft beside pairs of `longest` tokens. A batch is as slow as its longest sentence."""
    rows = np.argsort(lengths, kind="stable")
    if not len(fitting := rows[lengths[rows] <= longest]) and rng.random() < _LONGER_DRAFTS:
        return rows[:_DRAFTS_BESIDE_PAIRS]
    return fitting[-_DRAFTS_BESIDE_PAIRS:]
