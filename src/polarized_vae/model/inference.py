"""Examples to posteriors and codes to examples, sorted and batched."""

import logging
from collections.abc import Iterable, Sequence

import numpy as np
import torch
from torch import Tensor

from polarized_vae.config import Config, Decoding
from polarized_vae.errors import ExampleError
from polarized_vae.model.network import Network
from polarized_vae.proximity import Gaussian
from polarized_vae.text.decoding import generate
from polarized_vae.text.sequences import Sequences
from polarized_vae.text.vocabulary import Vocabulary

logger = logging.getLogger(__name__)

_BATCH = 256

Texts = str | Iterable[str]


def listed(texts: Texts) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)


def read(texts: Sequence[str], vocabulary: Vocabulary, config: Config) -> Sequences:
    """Refuses what is not text, and a sentence past the model's length limit."""
    for index, text in enumerate(texts):
        if not isinstance(text, str):
            raise ExampleError(index, f"is {text!r}, not text. Give strings, with '' for a missing one.")
    inputs, limit = vocabulary.encode(texts), config.text.max_words
    for index in np.flatnonzero(inputs.lengths > limit).tolist():
        fault = f"has {inputs.lengths[index]:,} words, and this model reads {limit} at most."
        raise ExampleError(index, f"{fault} Split it into sentences.")
    return inputs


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


@torch.no_grad()
def write(
    codes: Tensor,
    network: Network,
    vocabulary: Vocabulary,
    decoding: Decoding,
    limit: int,
    generator: torch.Generator,
) -> list[str]:
    device = next(network.parameters()).device
    sentences = generate(network.decoder, codes.to(device), decoding, limit, generator)
    if stopped := sum(len(ids) > limit for ids in sentences):
        logger.warning(
            "%d of %d outputs had not ended at the limit of %d words (the decoding option max_words).",
            *(stopped, len(sentences), limit),
        )
    return [vocabulary.decode(ids[:limit]) for ids in sentences]
