"""A decoder for any language. It walks along a `MaskedSource`, copying, skipping and writing words."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, gelu

from polarized_vae.config import Config
from polarized_vae.support.devices import on
from polarized_vae.text.editing.markers import AttributeMarkers
from polarized_vae.text.editing.masked_source import MaskedSource
from polarized_vae.text.layers.pointer import IMPOSSIBLE, WRITTEN, PointerSteps, Slots, pointer_choices
from polarized_vae.text.layers.products import Linear
from polarized_vae.text.layers.sequence_models import CausalLSTM
from polarized_vae.text.layers.word_loss import WordSampler, start_from_frequencies, word_loss
from polarized_vae.text.sequences import BOUNDARY, Layout, Sequences

_WORD_SCALE, _INPUT_GAIN = 0.1, 3.0  # the same vectors score the next word, where they need to be smaller
_BACK, _AHEAD = 2, 10  # jumps farther than these share a bias
_JUMPS = _BACK + 1 + _AHEAD
_WAVES = 8  # that tell a length


class EditState(NamedTuple):
    code: Tensor  # [rows, latent]
    carried: Tensor  # [rows, ...] the core's
    entries: Tensor  # [rows, slots, size]
    ids: Tensor  # [rows, slots]
    free: Tensor  # [rows, slots] which may still be copied
    end: Tensor  # [rows] the slot that stands for the end
    cursor: Tensor  # [rows] the slot after the one copied last
    written: Tensor  # [rows] words so far
    barred: Tensor  # [rows, any] ids that may not be written, padded with UNKNOWN


class EditDecoder(nn.Module):
    """Its tokens are word ids, followed by a token for each slot."""

    def __init__(self, config: Config, vocabulary_size: int) -> None:
        super().__init__()
        size, hidden = config.decoder.embedding_size, config.decoder.hidden_size
        subspaces = config.subspaces.values()
        self.memory = next(subspace.memory for subspace in subspaces if subspace.memory)
        self.reshapes = not all(subspace.memory or subspace.labelled for subspace in subspaces)
        self._is_copied = np.concatenate([np.full(each.size, bool(each.memory)) for each in subspaces])
        self.markers: Mapping[str, AttributeMarkers] = {
            name: AttributeMarkers(subspace.values, vocabulary_size)
            for name, subspace in config.subspaces.items()
            if subspace.labelled and subspace.values
        }
        self.stored_giveaways = nn.ModuleList(self.markers.values())

        self.output = nn.Linear(size, vocabulary_size)
        nn.init.normal_(self.output.weight, std=_WORD_SCALE)
        self.marks = nn.Parameter(0.3 * torch.randn(2, size))  # of a gap, and of a word that was copied
        self.backward_reader = CausalLSTM(size, 1, size)
        self.projected_length = nn.Linear(2 * _WAVES, size, bias=False)
        self.core = CausalLSTM(2 * size, len(self._is_copied), hidden)
        self.dropout = nn.Dropout(config.decoder.dropout)
        self.combine = Linear(hidden + size, hidden)
        self.point = Linear(hidden, size + _JUMPS + 1)
        self.write = Linear(hidden, size)
        self.sampler: WordSampler | None = None

    def adapt_to(self, sentences: Sequences, softmax_words: int | None) -> None:
        """Before training: start from the words' frequencies, and sample the softmax by them."""
        counts = np.bincount(sentences.ids, minlength=self.output.out_features)
        self.sampler = start_from_frequencies(self.output, counts, softmax_words)

    def forward(
        self, codes: Tensor, sentences: Sequences, rng: np.random.Generator, sources: Sequences
    ) -> Tensor:
        """The mean negative log-likelihood, in nats, of each sentence given its corrupted source."""
        evidence = np.zeros(sources.places()[0].shape)
        for markers in self.markers.values():
            evidence = np.maximum(evidence, markers.supporting(sources))
        masked = MaskedSource.damaged(sources, evidence, self.memory, self.reshapes, rng)

        # [rows, 1 + words + 1], with the boundary at both ends
        device, layout, (places, real) = codes.device, Layout(sentences.lengths + 1), sentences.places()
        row, step, width = layout.sentence, layout.step, masked.ids.shape[1]
        copies = masked.align(sources, sentences)
        ids = np.where(copies == WRITTEN, sentences.ids[places], np.take_along_axis(masked.ids, copies, 1))
        ids = np.pad(np.where(real, ids, BOUNDARY), ((0, 0), (1, 1)), constant_values=BOUNDARY)
        slots = np.pad(copies, ((0, 0), (1, 1)), constant_values=WRITTEN)
        slots[np.arange(len(slots)), sentences.lengths + 1] = masked.lengths
        pointer = PointerSteps.of(slots, layout, width)
        cursor, free = (
            pointer.last_copied + 1,
            pointer.unused & (np.arange(width) <= masked.lengths[row, None]),
        )

        entries = self._entries(masked)
        view = Slots.over(entries, layout)
        ahead = embedding(on(device, row * width + cursor), entries.flatten(0, 1))
        ahead = ahead + self._length(on(device, step + masked.lengths[row] - cursor))
        inputs = self._inputs(on(device, ids[row, step]), on(device, pointer.previous != WRITTEN), ahead)
        states = self.core(self.dropout(inputs), self._withheld(codes, masked), layout)
        choices, words = self._choices(
            self.dropout(states), ahead, view, on(device, free), on(device, cursor)
        )

        writing = pointer.writing
        words, targets = words.index_select(0, on(device, writing)), ids[row, step + 1][writing]
        loss = -pointer.log_likelihoods(choices).sum()
        sampler = self.sampler if self.training else None
        return (loss + word_loss(words, self.output, targets, sampler, rng)) / len(sentences)

    def start(self, codes: Tensor, masked: MaskedSource, barred: np.ndarray) -> EditState:
        device, codes = codes.device, self._withheld(codes, masked)
        end, zeros = on(device, masked.lengths), torch.zeros(len(codes), dtype=torch.long, device=device)
        free = torch.arange(masked.ids.shape[1], device=device) <= end[:, None]
        entries, ids = self._entries(masked), on(device, masked.ids)
        carried = self.core.start(codes)
        return EditState(codes, carried, entries, ids, free, end, zeros, zeros, on(device, barred))

    def step(self, tokens: Tensor, state: EditState) -> tuple[Tensor, EditState]:
        """The next token's log-probabilities [rows, tokens], and the state after `tokens`."""
        rows, words = torch.arange(len(tokens), device=tokens.device), self.output.out_features
        copying, slots = tokens >= words, (tokens - words).clamp(min=0)
        free = state.free.clone()
        free[rows, slots] &= ~copying
        cursor = torch.where(copying, slots + 1, state.cursor).minimum(state.end)
        ahead = state.entries[rows, cursor] + self._length(state.written + state.end - cursor)
        inputs = self._inputs(torch.where(copying, state.ids[rows, slots], tokens), copying, ahead)
        hidden, carried = self.core.step(inputs, state.code, state.carried)
        choices, vectors = self._choices(hidden, ahead, Slots(state.entries, rows, 1), free, cursor)
        logits = self.output(vectors).scatter_(1, state.barred, IMPOSSIBLE)
        written = logits.log_softmax(1).add_(choices[:, -1:])
        written[:, BOUNDARY] = choices[rows, state.end]
        copies = choices[:, :-1].scatter(1, state.end[:, None], -torch.inf).masked_fill_(~free, -torch.inf)
        after = state._replace(carried=carried, free=free, cursor=cursor, written=state.written + 1)
        return torch.cat([written, copies], 1), after

    def _withheld(self, codes: Tensor, masked: MaskedSource) -> Tensor:
        """Zeroes the copied subspace's code where there is a source: it could leak the masked words."""
        has_source = (masked.lengths > 0) | masked.gaps[:, 0]
        return codes * on(codes.device, ~(has_source[:, None] & self._is_copied))

    def _entries(self, masked: MaskedSource) -> Tensor:
        """[rows, slots, size] each slot's word and gap, with what follows it."""
        device, layout = self.marks.device, Layout(masked.lengths + 1)
        row, slot = layout.sentence, masked.lengths[layout.sentence] - layout.step
        own = self._vectors(on(device, masked.ids[row, slot]))
        own = own + on(device, masked.gaps[row, slot])[:, None] * self.marks[0]
        entries = own + self.backward_reader(own, own.new_zeros(len(masked.ids), 1), layout)
        spread = entries.new_zeros(masked.ids.size, entries.shape[1])
        cells = on(device, row * masked.ids.shape[1] + slot)
        return spread.index_copy(0, cells, entries).unflatten(0, masked.ids.shape)

    def _length(self, words: Tensor) -> Tensor:
        """Embeds the length that the output would have if the rest of the source were copied."""
        angles = words[:, None] * 2.0 ** -torch.arange(_WAVES, device=words.device)
        return self.projected_length(torch.cat([angles.sin(), angles.cos()], 1))

    def _vectors(self, ids: Tensor) -> Tensor:
        return _INPUT_GAIN * embedding(ids, self.output.weight)

    def _inputs(self, ids: Tensor, copied: Tensor, ahead: Tensor) -> Tensor:
        return torch.cat([self._vectors(ids) + copied[:, None] * self.marks[1], ahead], 1)

    def _choices(
        self, states: Tensor, ahead: Tensor, view: Slots, free: Tensor, cursor: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Log-probabilities of each slot and, last, of writing a word; and what the output layer reads."""
        size, mixed = ahead.shape[1], states + gelu(self.combine(torch.cat([states, ahead], 1)))
        query, by_jump, writing = self.point(mixed).split([size, _JUMPS, 1], 1)
        jumps = (torch.arange(free.shape[1], device=free.device) - cursor[:, None]).clamp(-_BACK, _AHEAD)
        scores = view.match(query) / size**0.5 + by_jump.gather(1, jumps + _BACK)
        return pointer_choices(scores, free, writing), self.write(mixed)
