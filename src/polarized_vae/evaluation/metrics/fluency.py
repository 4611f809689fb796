"""The fluency guard: each sentence's perplexity under a pretrained language model."""

import logging
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import Any

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from polarized_vae.evaluation.metrics.pretrained import loading
from polarized_vae.evaluation.unavailable import import_extra
from polarized_vae.support.devices import resolve_device
from polarized_vae.support.progress import progress

logger = logging.getLogger(__name__)

FLUENCY_MODEL = "distilbert/distilgpt2"
FLUENCY_REVISION = "2290a62682d06624634c1f46a6ad5be0f47f38aa"
_TOKENS_PER_BATCH = 512  # each has 200 kB of logits


@torch.inference_mode()
def perplexities(sentences: Sequence[str], device: str = "auto") -> np.ndarray:
    """Perplexity per token of each sentence as written, every token predicted from the start mark on.

    An empty sentence gets the perplexity of a blind guess, which is the size of the vocabulary.
    """
    tokenizer, model = _load(device)
    tokens = tokenizer([sentence.strip() for sentence in sentences], verbose=False)["input_ids"]
    limit = model.config.max_position_embeddings
    if overlong := sum(len(ids) > limit for ids in tokens):
        logger.warning("Fluency reads only the first %d tokens of %d longer sentence(s).", limit, overlong)
    tokens = [ids[:limit] for ids in tokens]

    result = np.full(len(tokens), float(len(tokenizer)))
    with progress("Scoring fluency", len(tokens)) as advance:
        for batch in _batches_of_one_length(tokens):
            ids = torch.tensor([[tokenizer.bos_token_id, *tokens[i]] for i in batch], device=model.device)
            logits = model(ids[:, :-1], use_cache=False).logits  # [batch, length, vocabulary]
            surprise = cross_entropy(logits.flatten(0, 1), ids[:, 1:].flatten(), reduction="none")
            result[batch] = surprise.view(len(batch), -1).mean(dim=1).exp().cpu().numpy()
            advance(len(batch))
    return result


def _batches_of_one_length(tokens: list[list[int]]) -> Iterator[list[int]]:
    """Indices of the non-empty sentences, grouped so that nothing is padded."""
    by_length = sorted((len(ids), index) for index, ids in enumerate(tokens) if ids)
    for length, group in groupby(by_length, key=lambda entry: entry[0]):
        indices = [index for _, index in group]
        size = max(1, _TOKENS_PER_BATCH // length)
        yield from (indices[start : start + size] for start in range(0, len(indices), size))


@cache
def _load(device: str) -> tuple[Any, Any]:
    transformers = import_extra("transformers")
    with loading(FLUENCY_MODEL):
        tokenizer = transformers.AutoTokenizer.from_pretrained(FLUENCY_MODEL, revision=FLUENCY_REVISION)
        model = transformers.AutoModelForCausalLM.from_pretrained(
            FLUENCY_MODEL, revision=FLUENCY_REVISION, use_safetensors=True
        )
    return tokenizer, model.to(resolve_device(device))
