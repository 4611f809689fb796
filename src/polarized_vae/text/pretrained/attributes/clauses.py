"""A sentence's clauses and the items of its lists. Each can hold an attribute's value by itself."""

from collections.abc import Iterable
from typing import NamedTuple

import regex

_CONJUNCTION = r"(?:and|but|because|although|whereas|so(?= (?:I|we|you|he|she|it|they|the)\b))\s+"
_BORDER = regex.compile(
    rf"(?i)(?:[,;:](?!\d)\s*|\.{{2,}}\s*|\s*(?:--+|[–—()])\s*|\s+[-&]\s+|(?<=[.!?])\s+|\s+(?={_CONJUNCTION}))"
    rf"(?:{_CONJUNCTION})*"
)


class Clause(NamedTuple):
    start: int  # characters
    stop: int

    def within(self, source: str, edited: str) -> str | None:
        """Its words in an edit of `source`, or None if the edit reaches beyond it."""
        before, after = source[: self.start], source[self.stop :]
        if not (edited.startswith(before) and edited[self.start :].endswith(after)):
            return None
        return edited[self.start : len(edited) - len(after)]


def clauses_of(text: str) -> list[Clause]:
    """Without the marks and conjunctions between them."""
    edges = [0, *(edge for found in _BORDER.finditer(text) for edge in found.span()), len(text)]
    found = map(Clause, edges[::2], edges[1::2])
    return [own for own in found if any(map(str.isalpha, text[own.start : own.stop]))]


def as_sentence(clause: str) -> str:
    """The classifiers were fitted to whole sentences."""
    clause = " ".join(clause.split())
    return clause[:1].upper() + clause[1:] + "." * clause[-1:].isalnum()


def replaced(text: str, replacements: Iterable[tuple[Clause, str]]) -> str:
    for (start, stop), new in sorted(replacements, reverse=True):
        text = text[:start] + new + text[stop:]
    return text
