"""Whether the English parser may be trusted with a corpus."""

from collections.abc import Sequence

import regex

# Common in English, and not a common word of the languages that share its alphabet.
_TELLTALES = frozenset(
    [
        "the",
        "and",
        "with",
        "that",
        "this",
        "it",
        "its",
        "are",
        "were",
        "be",
        "been",
        "has",
        "have",
        "from",
        "they",
        "their",
        "there",
        "you",
        "your",
        "he",
        "she",
        "his",
        "what",
        "which",
        "who",
        "not",
        "would",
        "will",
        "but",
        "for",
        "to",
        "by",
        "at",
        "on",
        "of",
        "is",
        "was",
        "a",
        "in",
        "i",
        "my",
        "we",
    ]
)
_SHARED_WITH_OTHERS = frozenset(
    ["for", "to", "by", "at", "on", "of", "is", "was", "a", "in", "i", "my", "we", "he", "be", "have"]
)
_WORD = regex.compile(r"\p{L}+")
_SAMPLE = 2000  # sentences
_LEAST_SHARE, _LEAST_DISTINCTIVE_SHARE = 0.12, 0.01
_FEWEST_WORDS = 200  # below this, only the script can tell


def is_english(texts: Sequence[str]) -> bool:
    """Judged by the share of English function words in an even sample."""
    sample = texts[:: len(texts) // _SAMPLE + 1]
    words = [word for text in sample for word in _WORD.findall(text.lower())]
    if 2 * sum(map(str.isascii, words)) < len(words):
        return False
    common = [word for word in words if word in _TELLTALES]
    distinctive = sum(word not in _SHARED_WITH_OTHERS for word in common)
    if len(words) < _FEWEST_WORDS:
        return bool(common) or all(map(str.isascii, words))
    return len(common) >= _LEAST_SHARE * len(words) and distinctive >= _LEAST_DISTINCTIVE_SHARE * len(words)
