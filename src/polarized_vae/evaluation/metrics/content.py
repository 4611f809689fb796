"""The content and repeats guards: which content words of the text an output keeps, adds or doubles."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from polarized_vae.syntax.words import split_words

_FUNCTION_WORDS = ENGLISH_STOP_WORDS | {"'s", "'re", "'ve", "'ll", "'d", "'m", "n't"}


def content_words(sentence: str) -> Counter[str]:
    """Lower-cased words that have a letter or digit and are not on scikit-learn's English stop list."""
    words = split_words(sentence.lower().replace("’", "'"))
    return Counter(word for word in words if word not in _FUNCTION_WORDS and any(map(str.isalnum, word)))


def measure_content(texts: Sequence[str], outputs: Sequence[str]) -> dict[str, np.ndarray]:
    """For each pair, precision and recall of distinct content words, and whether one was repeated."""
    rows = [
        _compare(content_words(text), content_words(output))
        for text, output in zip(texts, outputs, strict=True)
    ]
    return dict(zip(("content_precision", "content_recall", "repeats"), np.array(rows).T, strict=True))


def _compare(text: Counter[str], output: Counter[str]) -> tuple[float, float, float]:
    if not text and not output:
        return 1.0, 1.0, 0.0
    shared = len(text.keys() & output.keys())
    repeats = any(count > max(text[word], 1) for word, count in output.items())
    return shared / max(len(output), 1), shared / max(len(text), 1), float(repeats)
