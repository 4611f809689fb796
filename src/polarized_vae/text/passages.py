"""A text as its sentences, and everything between them: line breaks, Markdown marks, headings and code."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any

import regex

from polarized_vae.text.spans import EMOJI, find_spans

_LINE = regex.compile(r"[^\r\n]*(?:\r\n?|\n)?")
_BREAK = regex.compile(r"[ \t]*\\?(?:\r\n?|\n)[ \t>]*")
_ENDS = regex.compile(r"""[.!?:…]["'”’)*_]*$""")
_INNER_MARK = regex.compile(r"[/.](?=\w)")
_EDGE = rf"(?:\s|{EMOJI.pattern})*"
_LEADING = regex.compile(rf"(?:\[[ xX]\] )?{_EDGE}")
_TRAILING = regex.compile(
    r"(?r)[\s\p{Extended_Pictographic}\p{Regional_Indicator}\p{Emoji_Modifier}\u200d\ufe0f]*\Z"
)
_WRAPPED_WIDTH = 50  # a shorter line was ended on purpose, as a greeting is


@dataclass(frozen=True)
class Passage:
    text: str
    places: list[tuple[int, int]]  # of its sentences
    has_heading: bool = False

    @classmethod
    def of(cls, text: str) -> "Passage":
        lines = [found.span() for found in _LINE.finditer(text)]
        tokens = _markdown().parse(text if "\n" in text.strip() else text.lstrip(" \t"))
        places: list[tuple[int, int]] = []
        for opening, token in pairwise(tokens):
            if opening.type == "paragraph_open":
                rows = zip(lines[token.map[0] : token.map[1]], token.content.split("\n"), strict=False)
                found = [(text.rfind(own.strip(), *line), len(own.strip())) for line, own in rows]
                if all(start >= 0 for start, _ in found):
                    for start, stop in _runs(text, [(start, start + size) for start, size in found]):
                        places += _sentences(text, start, stop)
        return cls(text, places, any(token.type == "heading_open" for token in tokens))

    @property
    def sentences(self) -> list[str]:
        """Each on one line."""
        return [_BREAK.sub(" ", self.text[start:stop]) for start, stop in self.places]

    def rewritten(self, sentences: Sequence[str]) -> str:
        """The text with these in place of its sentences. A wrapped sentence keeps its number of lines."""
        pieces, position = [], 0
        for (start, stop), old, new in zip(self.places, self.sentences, sentences, strict=True):
            typed = self.text[start:stop]
            pieces += [self.text[position:start], typed if new == old else _wrapped_like(typed, new)]
            position = stop
        return "".join([*pieces, self.text[position:]])


@cache
def _markdown() -> Any:
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable("table").disable("inline")


def _runs(text: str, lines: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """A paragraph's lines, joined where one only wraps into the next."""
    start = lines[0][0]
    is_prose = _ENDS.search(text, *lines[-1])  # and not a list of lower-case queries
    for (first, last), (following, _) in pairwise(lines):
        goes_on = text[following : following + 1].islower() and (is_prose or not text[start:last].islower())
        if _ENDS.search(text, first, last) or not (goes_on or last - first >= _WRAPPED_WIDTH):
            yield start, last
            start = following
    yield start, lines[-1][1]


def _sentences(text: str, start: int, stop: int) -> Iterator[tuple[int, int]]:
    from sentencex import get_sentence_boundaries

    flat = _BREAK.sub(lambda found: " " * len(found[0]), text[start:stop])
    spans, joined = find_spans(flat), flat
    for first, last in spans:
        if "/" in flat[first:last]:  # the splitter would take the end of `example.org/x.` for an initial
            joined = joined[:first] + _INNER_MARK.sub("_", joined[first:last]) + joined[last:]
    inside = {at for first, last in spans for at in range(first + 1, last)}
    ends = {own["end_index"] for own in get_sentence_boundaries("en", joined)} - inside
    for first, last in pairwise(sorted({0, *ends, len(flat)})):
        first, last = _LEADING.match(flat, first, last).end(), _TRAILING.search(flat, first, last).start()  # type: ignore[union-attr]
        if first < last:
            yield start + first, start + last


def _wrapped_like(typed: str, sentence: str) -> str:
    """Each line break goes to the nearest space after which a new line cannot open a Markdown block."""
    breaks = list(_BREAK.finditer(typed))
    inside = {at for first, last in find_spans(sentence) for at in range(first, last)}
    spaces = {found.start() for found in regex.finditer(r" (?=\p{L})", sentence)} - inside
    if len(spaces) < len(breaks):
        return typed
    places: list[int] = []
    for found in breaks:
        wanted = found.start() * len(sentence) / len(typed)
        places.append(min(spaces - set(places), key=lambda at: abs(at - wanted)))
    for at, found in reversed(list(zip(sorted(places), breaks, strict=True))):
        sentence = sentence[:at] + found[0] + sentence[at + 1 :]
    return sentence
