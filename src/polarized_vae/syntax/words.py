"""Sentences to words and back, cut where the Penn Treebank cuts them.

In a script that has no spaces, each character is a word.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

import regex

from polarized_vae.support.scripts import UNSPACED
from polarized_vae.support.typography import straight

_LETTER = rf"(?:[A-Za-z0-9_]|(?!{UNSPACED.pattern})[\p{{L}}\p{{M}}\p{{N}}])"
_NOT = rf"n['’]t(?!{_LETTER})"
_CLITIC = rf"['’](?:s|re|ve|ll|d|m)(?!{_LETTER})"
_STEM = rf"(?:(?!{_NOT}){_LETTER})+"
_JOINER = rf"(?:[-/&\u200c\u200d]|(?<=\d)[.,:](?=\d)|(?!{_CLITIC})['’])"

# Written in the syntax that both `regex` and the `tokenizers` library read.
WORD_PATTERN = (
    rf"(?i:{_NOT}|{_CLITIC}|(?:\p{{L}}\.){{2,}}|(?:mrs?|ms|dr|st)\.(?=\s)"
    rf"|{_STEM}(?:{_JOINER}{_STEM})*|\.{{2,}}|-{{2,}}|\S\p{{M}}*)"
)

_WORD = regex.compile(WORD_PATTERN)
_CLINGS_LEFT = regex.compile(rf"(?i:{_NOT}|{_CLITIC}|[.,;:!?%)\]}}”’…»،؛؟।]+)")
_CLINGS_RIGHT = frozenset("([{$#“‘«¿¡")
_CLINGS_BOTH_WAYS = regex.compile(rf"{UNSPACED.pattern}|[\u3001-\u303f\uff01-\uff0f\uff1a-\uff20]")


def split_words(sentence: str) -> list[str]:
    """Words and punctuation marks as typed. Only white space is lost."""
    return _WORD.findall(sentence)


def plain_words(sentence: str) -> list[str]:
    """As `split_words`, in lower case and with straight apostrophes."""
    return [straight(word).lower() for word in split_words(sentence)]


def dropped_and_added(source: str, output: str) -> tuple[list[str], list[str]]:
    """The plain words that only `source` has, and those that only `output` has. Punctuation is no word."""
    before, after = (
        Counter(word for word in plain_words(text) if any(map(str.isalnum, word)))
        for text in (source, output)
    )
    return list((before - after).elements()), list((after - before).elements())


def too_long(sentence: str, max_words: int) -> bool:
    """Quick both for a short sentence and for a huge one."""
    return len(sentence) > max_words and any(islice(_WORD.finditer(sentence), max_words, None))


def looks_tokenized(text: str) -> bool | None:
    """Whether stops and commas stand apart, as in "yes , it is ."; None if the text has none."""
    apart, attached = (len(regex.findall(before + r"[.,!?](?!\S)", text)) for before in (r"\s", r"\w"))
    return apart > attached if apart or attached else None


def spaces_before(words: Sequence[str]) -> list[bool]:
    """Where running text has a space: punctuation, quotation marks and clitics are closed up."""
    spaces: list[bool] = []
    open_quotes: set[str] = set()
    closed_up, odd_apostrophes = True, words.count("'") % 2
    for previous, word in zip(["", *words], words, strict=False):
        clings_left, clings_right = bool(_CLINGS_LEFT.fullmatch(word)), word in _CLINGS_RIGHT
        if _CLINGS_BOTH_WAYS.match(word):
            clings_left = clings_right = True
        elif word == "'" and word not in open_quotes and previous.endswith("s") and odd_apostrophes:
            clings_left = True  # a plural possessive
        elif word in ("'", '"'):
            clings_left, clings_right = word in open_quotes, word not in open_quotes
            open_quotes ^= {word}
        spaces.append(not (closed_up or clings_left))
        closed_up = clings_right
    return spaces


def join_words(words: Sequence[str], spaces: Sequence[bool] | None = None) -> str:
    """Words as running text."""
    spaces = spaces_before(words) if spaces is None else spaces
    return "".join(" " * space + word for word, space in zip(words, spaces, strict=True)).lstrip()
