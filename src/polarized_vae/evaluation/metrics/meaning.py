"""The meaning guard: sentence embeddings, to be compared by cosine."""

import logging
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from polarized_vae.evaluation.metrics.pretrained import loading
from polarized_vae.evaluation.unavailable import import_extra
from polarized_vae.support.devices import resolve_device

logger = logging.getLogger(__name__)

MEANING_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MEANING_REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"


def embeddings(sentences: Sequence[str], device: str = "auto") -> np.ndarray:
    """Unit vectors [sentences, dim]. An empty sentence gets zeros, so that its cosine to anything is 0."""
    model = _load(device)
    limit = model.max_seq_length
    if overlong := sum(
        len(ids) > limit for ids in model.tokenizer(list(sentences), verbose=False)["input_ids"]
    ):
        logger.warning("Meaning reads only the first %d tokens of %d longer sentence(s).", limit, overlong)
    vectors = model.encode(list(sentences), batch_size=64, normalize_embeddings=True, show_progress_bar=False)
    vectors[[not sentence.strip() for sentence in sentences]] = 0
    return vectors


@cache
def _load(device: str) -> Any:
    library = import_extra("sentence_transformers")
    with loading(MEANING_MODEL):
        return library.SentenceTransformer(
            MEANING_MODEL,
            revision=MEANING_REVISION,
            device=str(resolve_device(device)),
            model_kwargs={"use_safetensors": True},
        )
