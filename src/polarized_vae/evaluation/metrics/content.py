"""The content and repeats guards: which content words of the text an output keeps, adds or doubles."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from polarized_vae.syntax.words import split_words

# On scikit-learn's stop list, although a sentence says something else without them.
_MEANINGFUL = """
    not no never nobody none noone nor nothing nowhere neither without except
    one two three four five six eight nine ten eleven twelve fifteen twenty forty fifty sixty hundred
    first third last next once
    all always almost both enough every everyone everything few least less many more most much often only
    several sometimes
    above after against before behind below down off out over under up
    alone amount back become became becomes becoming bill bottom call cry describe detail empty fill find fire
    found front full give go interest keep made mill move name part put see serious show side sincere system
    take thick thin top
"""
_FUNCTION_WORDS = ENGLISH_STOP_WORDS - set(_MEANINGFUL.split()) | {"'s", "'re", "'ve", "'ll", "'d", "'m"}
_NOT = re.compile(r"\bcannot\b|(?:\b(?:ca|wo|sha) ?)?n't\b")


def content_words(sentence: str) -> Counter[str]:
    """Lower-cased words with a letter or digit that are not function words. Negations and numbers count."""
    words = split_words(_NOT.sub(" not", sentence.lower().replace("’", "'")))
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
