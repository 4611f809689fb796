"""The vectors and the augmenter that a user would otherwise reach for."""

import random
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import torch

MINILM, MASKED_MODEL = "sentence-transformers/all-MiniLM-L6-v2", "distilbert/distilbert-base-uncased"


@cache
def _minilm() -> Any:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(MINILM)


def minilm_vectors(texts: Sequence[str]) -> np.ndarray:
    return _minilm().encode(list(texts), batch_size=128, normalize_embeddings=True)


def contextual_substitutions(texts: Sequence[str], count: int, seed: int) -> list[str]:
    """nlpaug with its own defaults: `count` variants of each text, one text after another."""
    from nlpaug.augmenter.word import ContextualWordEmbsAug

    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002 (nlpaug draws from the global stream)
    torch.manual_seed(seed)
    augmenter = ContextualWordEmbsAug(MASKED_MODEL, model_type="distilbert", action="substitute")
    return augmenter.augment([text for text in texts for _ in range(count)])
