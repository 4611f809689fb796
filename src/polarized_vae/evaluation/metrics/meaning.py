"""The meaning guard: sentence embeddings, to be compared by cosine."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from polarized_vae.evaluation.metrics.pretrained import loading
from polarized_vae.evaluation.unavailable import import_extra
from polarized_vae.support.devices import resolve_device

MEANING_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MEANING_REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"


def embeddings(sentences: Sequence[str], device: str = "auto") -> np.ndarray:
    """Unit vectors [sentences, dim]. An empty sentence gets zeros, so that its cosine to anything is 0.

    A text that is longer than the model reads gets the mean over its windows, weighted by their lengths.
    """
    model = _load(device)
    limit = model.max_seq_length - model.tokenizer.num_special_tokens_to_add()
    cut = model.tokenizer(
        list(sentences), add_special_tokens=False, return_offsets_mapping=True, verbose=False
    )
    rows, windows, lengths = [], [], []
    for row, (sentence, spans) in enumerate(zip(sentences, cut["offset_mapping"], strict=True)):
        for start in range(0, max(len(spans), 1), limit):
            own = spans[start : start + limit]
            rows.append(row)
            windows.append(sentence[own[0][0] : own[-1][1]] if own else "")
            lengths.append(len(own))
    parts = model.encode(windows, batch_size=64, normalize_embeddings=True, show_progress_bar=False)
    vectors = np.zeros((len(sentences), parts.shape[1]), np.float32)
    np.add.at(vectors, rows, parts * np.array(lengths)[:, None])
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)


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
