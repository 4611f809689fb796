"""Examples to posteriors, sorted and batched."""

from collections.abc import Iterable, Sequence

import numpy as np
import torch

from polarized_vae.config import Config
from polarized_vae.errors import ExampleError, require_unicode
from polarized_vae.model.network import Network
from polarized_vae.proximity import Gaussian
from polarized_vae.text.sequences import Sequences
from polarized_vae.text.vocabulary import Vocabulary
from polarized_vae.text.words import too_long

_BATCH = 256

Texts = str | Iterable[str]


def listed(texts: Texts) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)


def read(texts: Sequence[str], vocabulary: Vocabulary, config: Config) -> Sequences:
    """Refuses what is not text, and a sentence past the model's length limit."""
    for index, text in enumerate(texts):
        if not isinstance(text, str):
            raise ExampleError(index, f"is {text!r}, not text. Give strings, with '' for a missing one.")
        require_unicode(text, index)
        if too_long(text, limit := config.text.max_words):
            fault = f"has more than the {limit} words that this model reads."
            raise ExampleError(index, f"{fault} Split it into sentences.")
    return vocabulary.encode(texts)


@torch.no_grad()
def posterior(network: Network, name: str, inputs: Sequences) -> Gaussian:
    """On the CPU. A blank example gets the prior."""
    subspace = network.by_name[name]
    result = Gaussian(*torch.zeros(2, len(inputs), subspace.config.size))
    order = np.argsort(inputs.lengths, kind="stable")[np.count_nonzero(inputs.lengths == 0) :]
    for start in range(0, len(order), _BATCH):
        rows = order[start : start + _BATCH]
        result.mean[rows], result.log_variance[rows] = (part.cpu() for part in subspace(inputs.select(rows)))
    return result
