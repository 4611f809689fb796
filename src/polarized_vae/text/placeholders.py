"""Protected spans, for models that read word by word: each becomes one word that they can copy."""

from collections import Counter
from itertools import count

import regex

from polarized_vae.support.scripts import UNSPACED
from polarized_vae.support.typography import INVISIBLE, straight, visible
from polarized_vae.syntax.words import split_words
from polarized_vae.text.spans import find_spans

# Without this, one digit would make a code of a whole sentence in a script that has no spaces.
_ENDS_A_SPAN = regex.compile(rf"{UNSPACED.pattern}|[\u3001-\u303f\uff01-\uff0f\uff1a-\uff20]")
_WORD = regex.compile(rf"[\w'’{INVISIBLE}]+")
_NUMBER = regex.compile(r"[^\p{L}(\[{\"'“‘«`]*\d")
_AS_LETTERS = str.maketrans("0123456789", "bcdfghjkvx")
_HAS_ITS_STOP = regex.compile(r"[.!?][\"'”’»)]?$")
_MAY_BE_PRIVATE = regex.compile(r"[\d_/\\@#+=|^~`{<]|\w[.&]\w\w")
_HARMLESS = regex.compile(r"\W?\d{1,2}(?: ?(?:\p{L}{1,8}|[ap]\.m\.|[%°\p{Sc}]))?|[^\p{L}\p{N}]+")
_HOLDS_PROSE = regex.compile(r"(?s)[(\[\"“«'‘*].+")


def spans_of(text: str) -> list[tuple[int, int]]:
    """In order. Spans that overlap are one."""
    merged: list[tuple[int, int]] = []
    for start, stop in sorted(find_spans(_ENDS_A_SPAN.sub(" ", text))):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(stop, merged[-1][1])
        else:
            merged.append((start, stop))
    return merged


def without_private_spans(text: str) -> str:
    """What a vocabulary may learn from: prose, in quotation marks too, symbols, and numbers below 100."""
    if not _MAY_BE_PRIVATE.search(text):
        return text
    for start, stop in reversed(spans_of(text)):
        span = text[start:stop]
        if _HOLDS_PROSE.fullmatch(span):
            text = text[: start + 1] + without_private_spans(span[1:-1]) + text[stop - 1 :]
        elif not _HARMLESS.fullmatch(span):
            text = f"{text[:start]} {text[stop:]}"
    return text


class MaskedSentence:
    """`text` is what the model reads. With `hide`, a span that it would split has a placeholder."""

    def __init__(self, typed: str, *, hide: bool) -> None:
        self.typed, spans = typed, spans_of(typed)
        self._spans = Counter(typed[start:stop] for start, stop in spans)
        self._hidden: dict[str, str] = {}
        # Unknown numbers and names, of which none starts with another.
        numbers = map(str, count(70_301))
        names = (f"Z{str(number or '').translate(_AS_LETTERS)}q" for number in count())
        pieces, prose, position = [], [], 0
        for start, stop in spans:
            span = name = typed[start:stop]
            # A lower-case code would get a capital at the start of a sentence.
            if hide and (split_words(span) != [span] or span[0].islower()):
                name = next(own for own in (numbers if _NUMBER.match(span) else names) if own not in typed)
                self._hidden[name] = span
            prose.append(typed[position:start])
            pieces += [prose[-1], name]
            position = stop
        self._masked = "".join([*pieces, typed[position:]])
        self.text = _plain(self._masked)
        self.has_words = any(map(str.isalpha, "".join([*prose, typed[position:]])))

    def restore(self, output: str) -> str | None:
        """The model's output, typed as the sentence was. None if it lost, changed or added a span."""
        if output == self.text:
            return self.typed
        as_typed = {_plain(word): word for word in _WORD.findall(self._masked)}
        output = _WORD.sub(lambda word: as_typed.get(word[0], word[0]), output)
        if "’" in self._masked and "'" not in self._masked:
            output = output.replace("'", "’")
        for name, span in self._hidden.items():
            if output.count(name) != 1:
                return None
            if _HAS_ITS_STOP.search(span) and f"{name}." not in self.text:
                output = output.replace(f"{name}.", name)
        if self._hidden:
            output = regex.sub("|".join(self._hidden), lambda name: self._hidden[name[0]], output)
        kept = Counter(output[start:stop] for start, stop in spans_of(output))
        return output if kept == self._spans else None


def _plain(text: str) -> str:
    return straight(visible(text))
