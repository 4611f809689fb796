"""Whether the English parser may be trusted with a corpus."""

from collections.abc import Sequence

import regex

# English function words: those that few other languages have, and the rest.
_DISTINCTIVE = regex.compile(
    "the|and|with|that|this|its?|are|were|been|has|from|the[yi]r?|there|your?|his|she|what|which|who|not|would"
)
_COMMON = regex.compile("will|but|for|to|by|at|on|of|is|was|a|in|i|my|we|he|be|have")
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
    distinctive, common = (sum(map(bool, map(kind.fullmatch, words))) for kind in (_DISTINCTIVE, _COMMON))
    if len(words) < _FEWEST_WORDS:
        return bool(distinctive) or all(map(str.isascii, words))
    common += distinctive
    return common >= _LEAST_SHARE * len(words) and distinctive >= _LEAST_DISTINCTIVE_SHARE * len(words)
