"""A draft is a sentence with gaps. The infiller writes only in the gaps, so the rest stays as typed."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import regex
from tokenizers import Tokenizer

from polarized_vae.text.pretrained.sentences import Ids

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*(?:['’-][\p{L}\p{M}]+)*")

# Chosen on the reviews' dev rows.
_CERTAIN, _POSSIBLE = 1.8, 0.9  # evidence from which a word is masked in most drafts, and in some
_BRIDGED = 3  # the two strongest words are masked with those between them, up to this far apart


class Word(NamedTuple):
    start: int  # characters
    stop: int
    first: int  # tokens
    last: int  # one past


@dataclass(frozen=True)
class Source:
    text: str
    ids: Ids
    words: tuple[Word, ...]  # those that may change

    @classmethod
    def of(cls, tokenizer: Tokenizer, text: str, fixed: Sequence[tuple[int, int]] = ()) -> Self:
        """No word that overlaps a span of `fixed` may change."""
        encoding = tokenizer.encode(f" {text}", add_special_tokens=False)
        ends = [stop - 1 for _, stop in encoding.offsets]
        words = [
            Word(*found.span(), *np.searchsorted(ends, found.span(), "right").tolist())
            for found in _WORD.finditer(text)
            if not any(start < found.end() and found.start() < stop for start, stop in fixed)
        ]
        return cls(text, tuple(encoding.ids), tuple(word for word in words if word.first < word.last))

    def by_word(self, of_tokens: np.ndarray) -> np.ndarray:
        """Between a word's mean and its largest, so that one odd piece does not mark a long name."""
        parts = (of_tokens[word.first : word.last] for word in self.words)
        return np.array([(own.mean() + own.max()) / 2 for own in parts])

    def spelt(self, at: int) -> str:
        """In lower case."""
        return self.text[self.words[at].start : self.words[at].stop].lower().replace("’", "'")

    def adjoins(self, at: int) -> bool:
        """Whether only a space parts this word from the one before it."""
        return (
            0 < at < len(self.words) and self.text[self.words[at - 1].stop : self.words[at].start].isspace()
        )

    def draft(self, masked: Iterable[int], opened: Iterable[int] = ()) -> "Draft":
        """An empty gap goes before each `opened` word. "A" or "an" joins a gap, as it depends on the fill."""
        masked, opened = set(masked), set(opened)
        for at in masked | opened:
            if self.adjoins(at) and self.spelt(at - 1) in ("a", "an"):
                masked.add(at - 1)
        gaps: list[Word] = []
        for at in sorted(masked | opened):
            word = self.words[at]
            if at - 1 not in masked or not (self.adjoins(at) or gaps[-1].last == word.first):
                gaps.append(Word(word.start, word.start, word.first, word.first))
            if at in masked:
                gaps[-1] = gaps[-1]._replace(stop=word.stop, last=word.last)
        return Draft(self, tuple(gaps))

    def drafts(self, evidence: Mapping[int, float], occluded: Mapping[int, float]) -> list["Draft"]:
        """The likeliest first. Both have the words to choose from, which `occluded` puts in order."""
        order = sorted(occluded, key=lambda at: -occluded[at])
        top, two = order[0], order[:2]
        certain = [top, *(at for at, own in evidence.items() if own >= _CERTAIN)]
        found = [self.draft(certain), self.draft([*certain, *two]), self.draft([], [top])]  # for a negation
        if top - 1 in evidence:  # "very good", and "not very good"
            found += [self.draft([*certain, top - 1]), self.draft([], [top - 1])]
        if top + 1 in evidence:  # "never works"
            found.append(self.draft([*certain, top + 1]))
        found.append(self.draft(two[-1:]))
        if max(two) - min(two) <= _BRIDGED:
            found.append(self.draft(range(min(two), max(two) + 1)))
        found += [self.draft([at]) for at in order[2:3] if occluded[at] >= _POSSIBLE]
        return list(dict.fromkeys([*found, self.draft([top])]))


@dataclass(frozen=True)
class Draft:
    source: Source
    gaps: tuple[Word, ...]

    @classmethod
    def blank(cls) -> Self:
        """One gap, and nothing else."""
        return cls(Source("", (), ()), (Word(0, 0, 0, 0),))

    @property
    def pieces(self) -> list[Ids]:
        """The tokens before, between and after the gaps."""
        edges = [0, *(edge for gap in self.gaps for edge in (gap.first, gap.last)), len(self.source.ids)]
        return [self.source.ids[start:stop] for start, stop in zip(edges[::2], edges[1::2], strict=True)]

    @property
    def removed(self) -> list[Ids]:
        return [self.source.ids[gap.first : gap.last] for gap in self.gaps]

    def masked(self, mask: int) -> Ids:
        return tuple(token for piece in self.pieces for token in (mask, *piece))[1:]

    def filled(self, fills: Sequence[str]) -> str:
        text = self.source.text
        for gap, fill in reversed(list(zip(self.gaps, fills, strict=True))):
            before, old, after = text[: gap.start], text[gap.start : gap.stop], text[gap.stop :]
            opens = not _WORD.search(before) and text[gap.start : gap.start + 1].isupper()
            if not old and fill and after:
                first = after.partition(" ")[0]
                if opens and first.istitle() and not regex.match(r"I\b", first):
                    after = after[0].lower() + after[1:]
                after = f" {after}"
            elif old and not fill and not before:
                after = after.lstrip(",;: ")
            elif old and not fill:
                before, after = (before, after.lstrip()) if after[:1].isspace() else (before.rstrip(), after)
            rest = (fill.upper() if len(old) > 2 and old.isupper() else fill) + after
            text = before + (rest[:1].upper() + rest[1:] if opens else rest)
        return text
