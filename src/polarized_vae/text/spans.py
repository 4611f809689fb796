"""Protected spans: the parts of a sentence that every rewrite has to keep exactly, once each."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import count
from typing import Any

import regex

from polarized_vae.support.errors import InputError

_UNITS = (
    "percent|per cent|hundred|thousand|million|billion|trillion|bn|[ap]\\.m\\.|[ap]m|°[CF]?|"
    "[kmµμnc]?[gml]|mL|dL|"
    "[kMGT]i?[Bb](?:ps|/s)?|[kMG]?(?:Hz|Wh?)|[km]?V|mAh?|ms|km/h|mph|rpm|psi|k?cal|px|lbs?|oz|ft|mi|tsp|tbsp|IU|"
    "(?:sec|min|hr|second|minute|hour|day|week|month|year|mile|gram|pound|ounce|degree|dollar|euro|cent)s?|"
    "(?:kilo|centi|milli)?(?:met|lit)(?:er|re)s?|feet|inch(?:es)?|USD|EUR|GBP"
)
_SIGN = r"[-+−±~≈<>≤≥]"
_NUMBER = rf"""
    (?<![\w/\\]) {_SIGN}? (?:(?:[A-Z]{{0,3}}\p{{Sc}}|USD|EUR|GBP)\ ?)? {_SIGN}?
    (?: \d{{1,3}}(?:\ \d{{3}})+(?!\d) | \d+ | (?=\.\d) ) (?:[.,:/–-]\d+)*
    (?: \ ?(?:[%‰\p{{Sc}}]|(?:{_UNITS})(?!\w)) )? (?![\w/\\]|[-(]\w)
"""
# A word with a digit or a symbol in it: a code, a path, a handle, C++, a file's name.
_CODE = r"""
    (?<![\w/\\]) (?= [^\s"“”]{0,200}? (?: [\d_/\\@\#+=|^~\p{Sc}] | \w[.&]\w\w ) | --?\p{L} )
    (?: [^\s()\[\]{}<>"“”,;!?*`] | \([^\s()]{0,40}\) | [,;?](?=\w) )+ (?<![.:'’])
"""
_CODE_SPAN = r"(?P<ticks>`+) [^`].{0,400}? (?P=ticks)"
_EMOJI = r"(?=[\p{Extended_Pictographic}\p{Regional_Indicator}]|.\uFE0F?\u20E3)\X"
_SPAN = regex.compile(
    "|".join(
        [
            _CODE_SPAN,
            r"!?\[ [^\[\]]{0,400} \] \( [^\s]{0,2000}? (?:\ \"[^\"]{0,200}\")? \)(?!\))",  # a Markdown link
            r"(?<![\w*]) (?P<bold>\*{1,3}|_{1,3}|~~) (?=\w) .{1,400}? (?<=\S) (?P=bold) (?![\w*])",
            r"<(?P<tag>\w+)[^<>]{0,400}> .{0,400}? </(?P=tag)> | </?[\w!][^<>]{0,400}>",
            r"[$%\#]? (?P<braces> \{ (?:[^{}]|(?&braces)){0,400} \} )",
            r"%(?:\(\w+\)|\d+\$)? [-+0\#]?\d*(?:\.\d+)? [sdifrx@] (?!\w)",
            r"(?P<round> \( (?:[^()]|(?&round)){0,400} \) )",
            r"(?P<square> \[ (?:[^][]|(?&square)){0,400} \] )",
            r"""(?<!\w) (?: "[^"]{1,600}" | “[^“”]{1,600}” | «[^«»]{1,600}» ) (?!\w)""",
            r"(?<!\w) ['‘](?=\w) .{1,600}? (?<=\S)['’] (?!\w)",
            _EMOJI,
            _NUMBER,
            _CODE,
            r"""[][(){}<>"“”«»*`|\p{Sc}]""",  # one without its partner
        ]
    ),
    regex.VERBOSE,
)
_OPAQUE = regex.compile(rf"{_CODE_SPAN} | (?<!\S)\S*?[/\\]\S*[/\\]\S*[\w/]", regex.VERBOSE)
_SPACE = regex.compile(r"\s")

EMOJI = regex.compile(_EMOJI)


@cache
def _linkify() -> Any:
    from linkify_it import LinkifyIt

    return LinkifyIt()


def _links(text: str) -> list[tuple[int, int]]:
    return [(link.index, link.last_index) for link in _linkify().match(text) or ()]


def find_spans(text: str) -> list[tuple[int, int]]:
    """Where each protected span starts and stops. A link may lie inside another span."""
    return [found.span() for found in _SPAN.finditer(_SPACE.sub(" ", text))] + _links(text)


def phrases_to_keep(keep: str | Iterable[str]) -> tuple[str, ...]:
    phrases = (keep,) if isinstance(keep, str) else tuple(keep)
    for phrase in phrases:
        if not isinstance(phrase, str) or not phrase.strip():
            raise InputError(f"A phrase to keep is {phrase!r}. Give words, as the text has them.")
    return tuple(phrase.strip() for phrase in phrases)


class Protected:
    """A sentence with its spans. Links, paths and code spans are hidden from the model behind short names."""

    def __init__(self, text: str, keep: Iterable[str] = ()) -> None:
        self.text = text
        self._keep = [regex.compile(rf"(?i)(?<!\w){regex.escape(phrase)}(?!\w)") for phrase in keep]
        self._spans = self._count(text)
        self._hidden: dict[str, str] = {}
        names = (name for number in count(1) if (name := f"Z{number}") not in text)
        pieces, position = [], 0
        for start, stop in sorted(_opaque(text), key=lambda span: (span[0], -span[1])):
            if start >= position:
                self._hidden[name := next(names)] = text[start:stop]
                pieces += [text[position:start], name]
                position = stop
        self.masked = "".join([*pieces, text[position:]])

    def restore(self, output: str) -> str | None:
        """The model's output with the hidden spans back, or None if it lost, changed or added any span."""
        restored = regex.sub(r"Z\d+", lambda name: self._hidden.get(name[0], name[0]), output)
        return (
            restored
            if self._count(restored) == self._spans and "\ufffd" not in set(restored) - set(self.text)
            else None
        )

    def _count(self, text: str) -> Counter[str]:
        spans = Counter(text[start:stop] for start, stop in find_spans(text))
        return spans + Counter(found for phrase in self._keep for found in phrase.findall(text))


def _opaque(text: str) -> Iterator[tuple[int, int]]:
    yield from _links(text)
    for found in _OPAQUE.finditer(text):
        if found["ticks"] or regex.fullmatch(r"[\w~./\\:-]*\p{L}[\w~./\\:-]*", found[0]):
            yield found.span()
