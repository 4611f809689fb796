"""The output layer and its cross-entropy as one operation, over all words or a sample of them."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from polarized_vae.support.devices import on
from polarized_vae.text.layers.products import Factor, product

# Logits worked on at a time: on a CPU, few enough to stay in its cache.
_CPU_LOGITS, _ACCELERATOR_LOGITS = 2**20, 2**26


class WordSampler:
    """Picks the words over which a training step normalises.

    The step's targets are always in. Any other word is in with a known chance that grows with its
    frequency, and then counts 1 / chance times, so the softmax's denominator is right on average.
    """

    def __init__(self, counts: np.ndarray, size: int) -> None:
        weights = (counts + 1.0) ** 0.75
        descending = np.sort(weights)[::-1]
        # With the k commonest words certain, this scale spreads the remaining places over the rest.
        scales = (size - np.arange(len(weights))) / descending[::-1].cumsum()[::-1]
        self.chances = np.minimum(1, weights * scales.max()) if size < len(weights) else np.ones(len(weights))

    def draw(self, targets: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """Word ids in rising order, and what to add to their logits."""
        chances = self.chances.copy()
        chances[targets] = 1
        words = np.flatnonzero(rng.random(len(chances)) < chances)
        return words, -np.log(chances[words]).astype(np.float32)


def word_loss(
    states: Tensor,
    output: nn.Linear,
    targets: np.ndarray,
    sampler: WordSampler | None,
    rng: np.random.Generator,
) -> Tensor:
    """Cross-entropy of `targets` [tokens] given `states` [tokens, hidden], summed. Exact with no sampler."""
    device = states.device
    weight: Tensor = output.weight
    bias: Tensor = output.bias
    if sampler:
        words, corrections = sampler.draw(targets, rng)
        targets, chosen = np.searchsorted(words, targets), on(device, words)
        weight, bias = (
            nn.functional.embedding(chosen, weight),
            bias.index_select(0, chosen) + on(device, corrections),
        )
    return _LinearCrossEntropy.apply(states, weight, bias, on(device, targets), torch.is_grad_enabled())


class _LinearCrossEntropy(torch.autograd.Function):
    """Takes each chunk's gradient while its logits are at hand, so that none are kept."""

    @staticmethod
    def forward(
        ctx: Any, states: Tensor, weight: Tensor, bias: Tensor, targets: Tensor, learn: bool
    ) -> Tensor:
        rows = max(1, (_CPU_LOGITS if states.is_cpu else _ACCELERATOR_LOGITS) // len(weight))
        loss = torch.zeros((), device=states.device)
        of_states, of_weight, of_bias = [], torch.zeros_like(weight), torch.zeros_like(bias)
        scoring, reading = Factor(weight.T), Factor(weight)
        for chunk, wanted in zip(states.split(rows), targets[:, None].split(rows), strict=True):
            log_chances = scoring.after(chunk).float().add_(bias).log_softmax(1)
            log_wanted = log_chances.gather(1, wanted)
            loss -= log_wanted.sum()
            if learn:
                errors = log_chances.exp_().scatter_(1, wanted, log_wanted.expm1())
                of_states.append(reading.after(errors))
                of_weight += product(errors.T, chunk)
                of_bias += errors.sum(0)
        if learn:
            ctx.save_for_backward(torch.cat(of_states), of_weight, of_bias)
        return loss

    @staticmethod
    def backward(ctx: Any, scale: Tensor) -> tuple[Tensor | None, ...]:
        return *(gradient * scale for gradient in ctx.saved_tensors), None, None


@torch.no_grad()
def start_from_frequencies(
    output: nn.Linear, counts: np.ndarray, softmax_words: int | None
) -> WordSampler | None:
    """Sets the output bias to the words' log frequencies, and returns a sampler if the softmax is sampled."""
    output.bias.copy_(torch.from_numpy(np.log((counts + 1) / counts.sum())))
    return WordSampler(counts, softmax_words) if softmax_words else None
