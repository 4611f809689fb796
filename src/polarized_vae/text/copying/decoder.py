"""A decoder that attends to a `Memory` and, at each step, copies one of its words or writes its own."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, gelu

from polarized_vae.config import DecoderConfig, MemoryConfig
from polarized_vae.support.devices import on
from polarized_vae.syntax.token_features import Kind
from polarized_vae.text.conjugation import FORMS
from polarized_vae.text.copying.memory import Memory
from polarized_vae.text.copying.memory_kernels import LINKS, NONE
from polarized_vae.text.copying.memory_layers import Entries
from polarized_vae.text.layers.pointer import IMPOSSIBLE, PointerSteps, Slots, pointer_choices
from polarized_vae.text.layers.products import Linear
from polarized_vae.text.layers.sequence_models import SEQUENCE_MODELS
from polarized_vae.text.layers.word_loss import WordSampler, start_from_frequencies, word_loss
from polarized_vae.text.lexicon import Lexicon
from polarized_vae.text.sequences import BOUNDARY, UNKNOWN, Layout, Sequences
from polarized_vae.text.verbs import MISSING

_WORD_SCALE = 0.1
_INPUT_GAIN = 3.0  # the same vectors score the next word, where they need to be smaller
_CONTEXT_GAIN = 1.0  # nats: how much its context should raise the log-probability of a word that fits


class CopyState(NamedTuple):
    code: Tensor  # [rows, latent]
    carried: Tensor  # [rows, ...] the core's
    entries: Tensor  # [rows, slots, size]
    forms: Tensor  # [rows, slots, FORMS]
    links: Tensor  # [rows, 1 + slots, slots]
    free: Tensor  # [rows, slots] which may still be copied
    last: Tensor  # [rows] the slot copied last, or NONE
    cost: Tensor  # [rows, 1] in nats, of a content word that is not copied
    barred: Tensor  # [rows, any] ids that may not be written, padded with UNKNOWN


class Choices(NamedTuple):
    slots: Tensor  # [tokens, slots + 1] log-probabilities; the last is that of writing a word instead
    forms: Tensor  # [tokens, FORMS] logits
    words: Tensor  # [tokens, size] what the output layer reads


class CopyDecoder(nn.Module):
    """Its tokens are word ids, followed by a token for each form of each slot."""

    content_words: Tensor

    def __init__(
        self, config: DecoderConfig, memory: MemoryConfig, latent_size: int, lexicon: Lexicon
    ) -> None:
        super().__init__()
        size, hidden, vocabulary_size = config.embedding_size, config.hidden_size, len(lexicon)
        self.memory, self.code_dropout, self.lexicon = memory, config.code_dropout, lexicon
        self.output = nn.Linear(size, vocabulary_size)
        nn.init.normal_(self.output.weight, std=_WORD_SCALE)
        self.entries = Entries(size)
        self.latent_size, self.core = latent_size, SEQUENCE_MODELS[config.kind](2 * size, latent_size, hidden)
        self.dropout = nn.Dropout(config.dropout)
        self.look = Linear(hidden, size + LINKS)
        self.combine = Linear(hidden + size, hidden)
        self.point = Linear(hidden, size + LINKS + 1 + FORMS)
        self.write = Linear(hidden, size)
        self.register_buffer("content_words", torch.zeros(vocabulary_size, dtype=torch.bool))
        self.sampler: WordSampler | None = None

    def adapt_to(self, sentences: Sequences, softmax_words: int | None) -> None:
        """Before training: start from the words' frequencies, and note which of them carry content."""
        words = self.output.out_features
        counts = np.bincount(sentences.ids, minlength=words)
        as_content = np.bincount(
            sentences.ids[sentences.token_features["kind"] >= Kind.CONTENT], minlength=words
        )
        counts[BOUNDARY] = len(sentences)
        self.sampler = start_from_frequencies(self.output, counts, softmax_words)
        self.content_words.copy_(torch.from_numpy(4 * as_content > counts))

    def remember(self, sources: Sequences, noise: np.random.Generator | None = None) -> Memory:
        return Memory.of(sources, self.lexicon.verbs.ids, self.memory, noise)

    def forward(
        self, codes: Tensor, sentences: Sequences, rng: np.random.Generator, sources: Sequences
    ) -> Tensor:
        """The mean negative log-likelihood, in nats, of each sentence given its source's words."""
        memory = self.remember(sources, rng if self.training else None)
        copies = memory.align(sources, sentences, once=self.memory.coverage)
        if self.training:
            codes = codes * on(codes.device, rng.random((len(codes), 1)) >= self.code_dropout)
        choosing, states, targets, _ = self._follow(codes, sentences, memory, copies)
        sampler = self.sampler if self.training else None
        return (choosing.sum() + word_loss(states, self.output, targets, sampler, rng)) / len(sentences)

    def surprise(self, codes: Tensor, sentences: Sequences, memory: Memory, copies: np.ndarray) -> Tensor:
        """The negative log-likelihood of each sentence. `copies` comes from `Memory.align`."""
        rows, _, nats = self._surprises(codes, sentences, memory, copies)
        return codes.new_zeros(len(codes)).index_add(0, rows, nats)

    def awkwardness(self, sentences: Sequences) -> Tensor:
        """For each sentence, how badly its words fit their context, in nats.

        A word should be `_CONTEXT_GAIN` nats likelier in context than by its frequency alone. The shortfalls
        are summed, not averaged, so a long sentence does not dilute a fault.
        """
        codes = self.output.weight.new_zeros(len(sentences), self.latent_size)
        nothing = self.remember(self.lexicon.blanks(len(sentences)))
        rows, ids, nats = self._surprises(
            codes, sentences, nothing, np.full_like(sentences.places()[0], NONE)
        )
        anywhere = -self.output.bias.log_softmax(0)[on(codes.device, ids)]  # see `adapt_to`
        return codes.new_zeros(len(codes)).index_add(0, rows, (nats - anywhere + _CONTEXT_GAIN).relu())

    def _surprises(
        self, codes: Tensor, sentences: Sequences, memory: Memory, copies: np.ndarray
    ) -> tuple[Tensor, np.ndarray, Tensor]:
        """Each token's sentence, the ids of the tokens that are not copied, and each token's nats."""
        choosing, states, targets, (rows, writing) = self._follow(codes, sentences, memory, copies)
        words = nn.functional.cross_entropy(self.output(states), on(codes.device, targets), reduction="none")
        return rows, targets, choosing.index_add(0, writing, words)

    def _follow(
        self, codes: Tensor, sentences: Sequences, memory: Memory, copies: np.ndarray
    ) -> tuple[Tensor, Tensor, np.ndarray, tuple[Tensor, Tensor]]:
        """Each token's loss for its slot and form, and what is left to the output layer."""
        device, layout, (places, real) = codes.device, Layout(sentences.lengths + 1), sentences.places()
        row, step, width = layout.sentence, layout.step, memory.present.shape[1]

        # [rows, 1 + words + 1], with the boundary at both ends
        forms = sentences.token_features["form"][places]
        copied_as = memory.forms[np.arange(len(memory))[:, None], copies]
        forms = np.where(
            np.take_along_axis(copied_as, forms[..., None], 2)[..., 0] == MISSING, copied_as.argmax(2), forms
        )
        copied_ids = np.take_along_axis(copied_as, forms[..., None], 2)[..., 0]
        ids = np.where(copies == NONE, np.where(real, sentences.ids[places], BOUNDARY), copied_ids)
        ids, forms, slots = (
            np.pad(array, ((0, 0), (1, 1)), constant_values=edge)
            for array, edge in ((ids, BOUNDARY), (forms, 0), (copies, NONE))
        )
        pointer = PointerSteps.of(slots, layout, width)
        free = on(
            device, memory.present[row] & pointer.unused if self.memory.coverage else memory.present[row]
        )
        links = on(device, memory.links[row, 1 + pointer.last_copied])

        entries = self.entries(memory, self._vectors)
        view, read = Slots.over(entries, layout), pointer.previous
        copied = embedding(on(device, row * width + np.maximum(read, 0)), entries.flatten(0, 1))
        inputs = self._inputs(
            on(device, ids[row, step]), copied * on(device, read != NONE)[:, None], view, free
        )
        states = self.core(inputs, codes, layout)
        choices = self._choices(self.dropout(states), view, free, links)

        wanted, writing = pointer.wanted, pointer.writing
        offered = on(device, (memory.forms[row, wanted] != MISSING) | (wanted == NONE)[:, None])
        form_chances = choices.forms.masked_fill(~offered, IMPOSSIBLE).log_softmax(1)
        form_loss = form_chances.gather(1, on(device, forms[row, step + 1])[:, None])[:, 0]
        return (
            -pointer.log_likelihoods(choices.slots) - form_loss * on(device, wanted != NONE),
            choices.words.index_select(0, on(device, writing)),
            ids[row, step + 1][writing],
            (on(device, row), on(device, writing)),
        )

    def start(self, codes: Tensor, memory: Memory, invention_cost: float = 0.0) -> CopyState:
        """`invention_cost`, in nats, is paid for each content word that is written, not copied."""
        device = codes.device
        forms, present = on(device, memory.forms), on(device, memory.present)
        cost = present.any(1, keepdim=True) * invention_cost
        # With coverage, a content word of the source can only be copied, and so only once.
        barred = self._if_content((forms.clamp(min=0) * present[..., None] * self.memory.coverage).flatten(1))
        entries, last = self.entries(memory, self._vectors), torch.full((len(codes),), NONE, device=device)
        links = on(device, memory.links)
        return CopyState(codes, self.core.start(codes), entries, forms, links, present, last, cost, barred)

    def step(self, tokens: Tensor, state: CopyState) -> tuple[Tensor, CopyState]:
        """The next token's log-probabilities less its cost [rows, tokens], and the state after `tokens`."""
        rows, words = torch.arange(len(tokens), device=tokens.device), self.output.out_features
        copying, choice = tokens >= words, (tokens - words).clamp(min=0)
        slots = choice // FORMS
        ids = torch.where(copying, state.forms.flatten(1)[rows, choice], tokens)
        free, last, barred = state.free, torch.where(copying, slots, state.last), state.barred
        if self.memory.coverage:
            free = free & ~(
                copying[:, None] & (slots[:, None] == torch.arange(free.shape[1], device=free.device))
            )
            barred = torch.cat([barred, self._if_content(ids[:, None])], 1)

        view = Slots(state.entries, rows, 1)
        inputs = self._inputs(ids, state.entries[rows, slots] * copying[:, None], view, free)
        hidden, carried = self.core.step(inputs, state.code, state.carried)
        choices = self._choices(hidden, view, free, state.links[rows, 1 + last])
        written = self.output(choices.words).log_softmax(1).add_(choices.slots[:, -1:])
        written.addmm_(state.cost, self.content_words[None].float(), alpha=-1).scatter_(1, barred, IMPOSSIBLE)
        forms = choices.forms[:, None].masked_fill(state.forms == MISSING, IMPOSSIBLE).log_softmax(2)
        copies = (choices.slots[:, :-1, None] + forms).flatten(1)
        after = state._replace(carried=carried, free=free, last=last, barred=barred)
        return torch.cat([written, copies], 1), after

    def _if_content(self, ids: Tensor) -> Tensor:
        return torch.where(self.content_words[ids], ids, UNKNOWN)

    def _vectors(self, ids: Tensor) -> Tensor:
        return _INPUT_GAIN * embedding(ids, self.output.weight)

    def _inputs(self, ids: Tensor, copied: Tensor, view: Slots, free: Tensor) -> Tensor:
        """The word just written, with its entry if it was copied, and a summary of what is left to say."""
        left = free.float()
        return torch.cat(
            [self._vectors(ids) + copied, view.blend(left / (4 + left.sum(1, keepdim=True)).sqrt())], 1
        )

    def _choices(self, states: Tensor, view: Slots, free: Tensor, links: Tensor) -> Choices:
        """`links` [tokens, slots] lead from the word copied last to each slot."""
        size, links = view.entries.shape[2], links.long()

        def scores(query: Tensor, by_link: Tensor) -> Tensor:
            return (view.match(query) / size**0.5 + by_link.gather(1, links)).float()

        looked_at = scores(*self.look(states).split([size, LINKS], 1))
        attention = looked_at.masked_fill(~free, IMPOSSIBLE).softmax(1) * free
        mixed = states + gelu(self.combine(torch.cat([states, view.blend(attention)], 1)))
        query, by_link, writing, forms = self.point(mixed).split([size, LINKS, 1, FORMS], 1)
        slots = pointer_choices(scores(query, by_link), free, writing)
        return Choices(slots, forms.float(), self.write(mixed))
