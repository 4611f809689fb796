"""A frozen sentence encoder, in the 8-bit ONNX form that keeps its download small."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer

from polarized_vae.text.pretrained.downloads import fetch
from polarized_vae.text.pretrained.int8.sessions import open_session

FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
PURPOSE = "places sentences in the semantic subspace"
_MOST_TOKENS = 512  # the encoder's table of positions


@lru_cache(maxsize=2)
def _opened(name: str) -> tuple[Tokenizer, Any]:
    folder = fetch(name, PURPOSE, FILES)
    tokenizer = Tokenizer.from_file(str(folder / FILES[0]))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer, open_session(folder / FILES[1], threads=1)


def vector_size(name: str) -> int:
    return int(_opened(name)[1].get_outputs()[0].shape[-1])


def sentence_vectors(name: str, texts: Sequence[str]) -> np.ndarray:
    """[texts, size], of length 1."""
    tokenizer, session = _opened(name)

    # One at a time: 8-bit activations are scaled over a whole batch, so neighbours would change a vector.
    def vector(text: str) -> np.ndarray:
        ids, total = np.array([tokenizer.encode(text).ids]), np.zeros(vector_size(name), np.float32)
        for start in range(0, ids.size, _MOST_TOKENS):
            part = ids[:, start : start + _MOST_TOKENS]
            inputs = {"input_ids": part, "attention_mask": part * 0 + 1, "token_type_ids": part * 0}
            total += session.run(None, inputs)[0][0].sum(0)
        return total / np.linalg.norm(total)

    with ThreadPoolExecutor(torch.get_num_threads()) as pool:
        return np.array(list(pool.map(vector, texts)), np.float32).reshape(len(texts), vector_size(name))
