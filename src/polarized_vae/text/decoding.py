"""Greedy, sampled and beam search over a decoder's steps. Finished sentences leave the batch."""

from typing import Any, Protocol

import torch
from torch import Tensor

from polarized_vae.config import Decoding
from polarized_vae.text.sequences import BOUNDARY, UNKNOWN

WIDEST_BEAM = 64


class Stepper(Protocol):
    """A decoder. Its state is a named tuple of tensors with a row for each hypothesis."""

    def step(self, words: Tensor, state: Any, /) -> tuple[Tensor, Any]: ...


def generate(
    decoder: Stepper, state: Any, decoding: Decoding, max_words: int, generator: torch.Generator
) -> list[list[int]]:
    """Word ids for each row of `state`. A sentence that has not ended by `max_words` has one id more."""
    if decoding.beam > 1:
        return [beam[0][0] for beam in beam_search(decoder, state, decoding.beam, max_words)]
    return _unpadded(_word_by_word(decoder, state, decoding, max_words + 1, generator))


def _unpadded(written: Tensor) -> list[list[int]]:
    lengths = (written != BOUNDARY).sum(1).tolist()
    return [row[:length] for row, length in zip(written[:, : max(lengths)].tolist(), lengths, strict=True)]


def _allowed(scores: Tensor, step: int) -> Tensor:
    scores[:, UNKNOWN] = -torch.inf
    if step == 0:
        scores[:, BOUNDARY] = -torch.inf
    return scores


def _rows_of(state: Any, rows: Tensor) -> Any:
    return type(state)(*(tensor[rows] for tensor in state))


def _word_by_word(
    decoder: Stepper, state: Any, decoding: Decoding, steps: int, generator: torch.Generator
) -> Tensor:
    count, device = len(state[0]), state[0].device
    written, running = torch.full((count, steps), BOUNDARY, device=device), torch.arange(count, device=device)
    words = torch.full_like(running, BOUNDARY)
    for step in range(steps):
        logits, state = decoder.step(words, state)
        words = _choose(_allowed(logits, step), decoding, generator)
        written[running, step] = words
        going = (words != BOUNDARY).nonzero()[:, 0]
        if not len(going):
            break
        if len(going) < len(running):
            running, words, state = running[going], words[going], _rows_of(state, going)
    return written


def _choose(logits: Tensor, decoding: Decoding, generator: torch.Generator) -> Tensor:
    if decoding.temperature == 0:
        # NumPy's argmax is vectorised, and several times as fast as torch's on a CPU.
        return torch.from_numpy(logits.numpy().argmax(1)) if logits.is_cpu else logits.argmax(1)
    chances = ((logits - logits.amax(1, keepdim=True)) / max(decoding.temperature, 1e-6)).softmax(1)
    if decoding.top_p < 1:
        ranked, words = chances.sort(dim=1, descending=True)
        chances.scatter_(1, words, ranked * (ranked.cumsum(1) - ranked < decoding.top_p))
    return torch.multinomial(chances.cpu(), 1, generator=generator)[:, 0].to(logits.device)


def beam_search(
    decoder: Stepper, state: Any, width: int, max_words: int
) -> list[list[tuple[list[int], float]]]:
    """The `width` likeliest hypotheses, ended or not, by falling mean log-probability."""
    count, device, steps = len(state[0]), state[0].device, max_words + 1
    written = torch.full((count * width, steps), BOUNDARY, device=device)
    scores = torch.full((count * width,), -torch.inf, device=device)
    scores[::width] = 0
    first_rows = torch.arange(count, device=device)[:, None] * width
    running = first_rows[:, 0]
    for step in range(steps):
        logits, state = decoder.step(written[running, max(step - 1, 0)], state)
        best = _allowed(logits.log_softmax(1), step).topk(min(width, logits.shape[1]))
        # An ended hypothesis has one continuation, which is free.
        gains = torch.full((count * width, best.values.shape[1]), -torch.inf, device=device)
        gains[:, 0] = 0
        words = torch.full_like(gains, BOUNDARY, dtype=torch.long)
        gains[running], words[running] = best.values, best.indices
        kept = (scores[:, None] + gains).view(count, -1).topk(width)
        parents = (first_rows + kept.indices // gains.shape[1]).flatten()
        scores, written = kept.values.flatten(), written[parents]
        written[:, step] = words.view(count, -1).gather(1, kept.indices).flatten()
        going = ((written[:, step] != BOUNDARY) & scores.isfinite()).nonzero()[:, 0]
        if not len(going):
            break
        running, state = going, _rows_of(state, torch.searchsorted(running, parents[going]))
    means, order = (
        (scores / ((written != BOUNDARY).sum(1) + 1)).view(count, width).sort(descending=True, stable=True)
    )
    hypotheses = list(
        zip(_unpadded(written[(first_rows + order).flatten()]), means.flatten().tolist(), strict=True)
    )
    return [
        [pair for pair in hypotheses[row : row + width] if pair[1] > -torch.inf]
        for row in range(0, len(hypotheses), width)
    ]
