"""The fluency guard: each sentence's perplexity under a pretrained language model."""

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

FLUENCY_MODEL = "distilbert/distilgpt2"
FLUENCY_REVISION = "2290a62682d06624634c1f46a6ad5be0f47f38aa"
_TOKENS_PER_BATCH = 512  # each has 200 kB of logits


@torch.inference_mode()
def perplexities(sentences: Sequence[str], device: str = "auto") -> np.ndarray:
    """Perplexity per token of each sentence as written, every token predicted from the start mark on.

    An empty sentence gets the perplexity of a blind guess, which is the size of the vocabulary. One that is
    longer than the model's context is read in windows.
    """
    tokenizer, model = _load(device)
    tokens = tokenizer([sentence.strip() for sentence in sentences], verbose=False)["input_ids"]
    limit = model.config.max_position_embeddings
    starts = [(row, start) for row, ids in enumerate(tokens) for start in range(0, len(ids), limit)]
    windows = [tokens[row][start : start + limit] for row, start in starts]

    totals = np.zeros(len(tokens))
    with progress("Scoring fluency", len(windows)) as advance:
        for batch in _batches_of_one_length(windows):
            ids = torch.tensor([[tokenizer.bos_token_id, *windows[i]] for i in batch], device=model.device)
            logits = model(ids[:, :-1], use_cache=False).logits  # [batch, length, vocabulary]
            surprise = cross_entropy(logits.flatten(0, 1), ids[:, 1:].flatten(), reduction="none")
            rows = [starts[i][0] for i in batch]
            np.add.at(totals, rows, surprise.view(len(batch), -1).sum(dim=1).cpu().numpy())
            advance(len(batch))
    lengths = np.array([len(ids) for ids in tokens])
    return np.where(lengths, np.exp(totals / np.maximum(lengths, 1)), float(len(tokenizer)))


def _batches_of_one_length(tokens: list[list[int]]) -> Iterator[list[int]]:
    """Indices of the windows, grouped so that nothing is padded."""
    by_length = sorted((len(ids), index) for index, ids in enumerate(tokens))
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
