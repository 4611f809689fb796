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
    from nlpaug.model.lang_models import Bert

    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002 (nlpaug draws from the global stream)
    torch.manual_seed(seed)
    # nlpaug calls two private methods that transformers 5 no longer has.
    Bert.token2id = lambda own, token: own.tokenizer.convert_tokens_to_ids(token)
    Bert.id2token = lambda own, number: own.tokenizer.convert_ids_to_tokens(int(number))
    augmenter = ContextualWordEmbsAug(MASKED_MODEL, model_type="bert", action="substitute")
    # One call for each text: nlpaug keeps only the last batch of a longer list.
    return [variant for text in texts for variant in augmenter.augment([text] * count)]
