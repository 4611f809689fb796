"""A sentence-transformers model as a frozen encoder."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from polarized_vae.criteria.embedding import load_model
from polarized_vae.support.errors import InputError
from polarized_vae.support.extras import needing
from polarized_vae.text.medium import require_text

with needing("eval"):
    import sentence_transformers  # noqa: F401

_SPARE_TOKENS = 8  # a piece may be tokenised a little differently on its own


class SentenceBackbone:
    probe = "The quick brown fox jumps over the lazy dog."

    def __init__(self, folder: Path) -> None:
        self._model = load_model(str(folder))
        if "text" not in self._model.modalities:
            raise InputError("The data is text, and the backbone reads none. Give a sentence encoder.")

    def __call__(self, texts: Sequence[str]) -> list[np.ndarray | None]:
        """None for a blank. A text too long for the model is the mean of its pieces, at their usual norm."""
        for index, text in enumerate(texts):
            require_text(text, index)
        pieces = [self._pieces(text) if text.strip() else [] for text in texts]
        flat = [piece for own in pieces for piece in own]
        vectors = iter(self._model.encode(flat, show_progress_bar=False).astype(np.float32) if flat else ())
        return [_pooled([next(vectors) for _ in own]) if own else None for own in pieces]

    def _pieces(self, text: str) -> list[str]:
        limit, tokenizer = self._model.max_seq_length, self._model.tokenizer
        if not callable(tokenizer) or not limit or len(text.encode()) + _SPARE_TOKENS <= limit:
            return [text]
        tokens = tokenizer(text, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
        starts = [start for start, _ in tokens["offset_mapping"]]
        if len(starts) + tokenizer.num_special_tokens_to_add() <= limit:
            return [text]
        count = -(-len(starts) // max(limit - _SPARE_TOKENS, limit // 2))
        cuts = [starts[len(starts) * at // count] for at in range(1, count)]
        return [text[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]


def _pooled(vectors: list[np.ndarray]) -> np.ndarray:
    if len(vectors) == 1:
        return vectors[0]
    mean = np.mean(vectors, 0)
    return mean * np.linalg.norm(vectors, axis=1).mean() / (np.linalg.norm(mean) or 1)
