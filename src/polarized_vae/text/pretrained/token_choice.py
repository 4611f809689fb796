"""From a step's logits to its next token, for the searches that rewrite and that fill gaps."""

import numpy as np
import torch
from torch import Tensor


def log_softmax(logits: np.ndarray) -> np.ndarray:
    logits = logits - logits.max(1, keepdims=True)
    return logits - np.log(np.exp(logits).sum(1, keepdims=True))


def nucleus_sample(logits: Tensor, top_p: float, generator: torch.Generator | None) -> Tensor:
    """[..., 1] places on the last axis, each drawn from the likeliest that together reach `top_p`."""
    shares, order = logits.softmax(-1).sort(descending=True)
    shares[shares.cumsum(-1) - shares >= top_p] = 0
    return order.gather(-1, torch.multinomial(shares, 1, generator=generator))
