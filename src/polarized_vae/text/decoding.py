"""Greedy, sampled and beam search over a decoder's steps. Finished sentences leave the batch."""

from typing import Any, Protocol

import torch
from torch import Tensor

from polarized_vae.config import Decoding
from polarized_vae.text.sequences import BOUNDARY, UNKNOWN

_ROWS = 512  # decoded together


class Stepper(Protocol):
    """A decoder. Its state is a named tuple of tensors with a row for each hypothesis."""

    def start(self, codes: Tensor) -> Any: ...
    def step(self, words: Tensor, state: Any) -> tuple[Tensor, Any]: ...


def generate(
    decoder: Stepper, codes: Tensor, decoding: Decoding, max_words: int, generator: torch.Generator
) -> list[list[int]]:
    """Word ids for each code. A sentence that has not ended by `max_words` has one id more than that."""
    sentences = []
    for chunk in codes.split(_ROWS // decoding.beam) if len(codes) else ():
        if decoding.beam > 1:
            words = _beam_search(decoder, chunk, decoding.beam, max_words + 1)
        else:
            words = _word_by_word(decoder, chunk, decoding, max_words + 1, generator)
        sentences += [[word for word in row if word != BOUNDARY] for row in words.tolist()]
    return sentences


def _allowed(scores: Tensor, step: int) -> Tensor:
    scores[:, UNKNOWN] = -torch.inf
    if step == 0:
        scores[:, BOUNDARY] = -torch.inf
    return scores


def _rows_of(state: Any, rows: Tensor) -> Any:
    return type(state)(*(tensor[rows] for tensor in state))


def _word_by_word(
    decoder: Stepper, codes: Tensor, decoding: Decoding, steps: int, generator: torch.Generator
) -> Tensor:
    written = torch.full((len(codes), steps), BOUNDARY, device=codes.device)
    running = torch.arange(len(codes), device=codes.device)
    state, words = decoder.start(codes), torch.full_like(running, BOUNDARY)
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


def _beam_search(decoder: Stepper, codes: Tensor, width: int, steps: int) -> Tensor:
    """Keeps the `width` likeliest hypotheses, ended or not, and returns the best by mean log-probability."""
    count, device = len(codes), codes.device
    written = torch.full((count * width, steps), BOUNDARY, device=device)
    scores = torch.full((count * width,), -torch.inf, device=device)
    scores[::width] = 0
    first_rows = torch.arange(count, device=device)[:, None] * width
    running, state = first_rows[:, 0], decoder.start(codes)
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
    lengths = (written != BOUNDARY).sum(1) + 1
    return written[first_rows[:, 0] + (scores / lengths).view(count, width).argmax(1)]
