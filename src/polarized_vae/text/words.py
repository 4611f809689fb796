"""Sentences to words and back, cut where the Penn Treebank cuts them."""

from itertools import islice

import regex

_LETTER = r"[\p{L}\p{M}\p{N}]"
_NOT = rf"n['’]t(?!{_LETTER})"
_CLITIC = rf"['’](?:s|re|ve|ll|d|m)(?!{_LETTER})"
_STEM = rf"(?:(?!{_NOT}){_LETTER})+"
_JOINER = rf"(?:[-/&]|(?<=\d)[.,:](?=\d)|(?!{_CLITIC})['’])"

# Written in the syntax that both `regex` and the `tokenizers` library read.
WORD_PATTERN = (
    rf"(?i:{_NOT}|{_CLITIC}|(?:\p{{L}}\.){{2,}}|(?:mrs?|ms|dr|st)\.(?=\s)"
    rf"|{_STEM}(?:{_JOINER}{_STEM})*|\.{{2,}}|-{{2,}}|\S)"
)

_WORD = regex.compile(WORD_PATTERN)
_CLINGS_LEFT = regex.compile(rf"(?i:{_NOT}|{_CLITIC}|[.,;:!?%)\]}}”’…]+)")
_CLINGS_RIGHT = frozenset("([{$#“‘¿¡")


def split_words(sentence: str) -> list[str]:
    """Words and punctuation marks as typed. Only white space is lost."""
    return _WORD.findall(sentence)


def too_long(sentence: str, max_words: int) -> bool:
    """Quick both for a short sentence and for a huge one."""
    return len(sentence) > max_words and any(islice(_WORD.finditer(sentence), max_words, None))


def join_words(words: list[str]) -> str:
    """Words as running text, with punctuation, quotation marks and clitics closed up."""
    pieces: list[str] = []
    open_quotes: set[str] = set()
    closed_up = True
    for previous, word in zip(["", *words], words, strict=False):
        clings_left, clings_right = bool(_CLINGS_LEFT.fullmatch(word)), word in _CLINGS_RIGHT
        if word == "'" and word not in open_quotes and previous.endswith("s") and words.count(word) % 2:
            clings_left = True  # a plural possessive
        elif word in ("'", '"'):
            clings_left, clings_right = word in open_quotes, word not in open_quotes
            open_quotes ^= {word}
        pieces.append(word if closed_up or clings_left else f" {word}")
        closed_up = clings_right
    return "".join(pieces)
