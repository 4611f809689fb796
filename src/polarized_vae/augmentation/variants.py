"""Of a text's rewrites, a few that are new to the table and differ most from each other."""

import hashlib
import re
import sqlite3
from collections import Counter
from collections.abc import Iterable
from typing import Any

from rapidfuzz.distance import Levenshtein

from polarized_vae.candidate import Candidate
from polarized_vae.support.errors import ExampleError, InputError

MOST_VARIANTS = 25
ALL_PRESENT = "Its rewrites are in the table already."
_NONE_FOUND = "The model found no rewrite."

_WORD = re.compile(r"[-+]?\w+(?:['’.,]\w+)*|[^\w\s.,;:!?]")
_SPARE = 4  # rewrites to choose among, beyond those that are wanted
# At a model's own threshold, some rows get far fewer rewrites than others. That skews the classes, and cost
# a classifier four points on held-out training rows of CLINC150.
_LEAST_CONFIDENCE = 0.2


def pool_size(count: int) -> int:
    """How many rewrites to ask the model for, so that `count` can be chosen."""
    if not 1 <= count <= MOST_VARIANTS:
        raise InputError(f"{count} rewrites of each row were asked for. Ask for 1 to {MOST_VARIANTS}.")
    return count + _SPARE


def least_confidence(given: float | None, checks: bool, form: str | None) -> float | None:
    """A form keeps the model's threshold, which also tells the texts that have no such form."""
    return _LEAST_CONFIDENCE if given is None and checks and not form else given


def candidates_in(answer: Any, text: str) -> list[Candidate]:
    """From a model's or a journal's answer. A text that the model refused comes back unchanged."""
    if isinstance(answer, ExampleError):
        return [Candidate(text, 0.0, {}, [], [], reason=f"It {answer.fault}")]
    return [Candidate(*fields) for fields in answer]


class Variants:
    """Knows every text of the table, in a temporary database, so that memory does not grow with it."""

    def __init__(self, texts: Iterable[str], count: int) -> None:
        self._count, self._known = count, sqlite3.connect("")
        self._known.execute("CREATE TABLE texts (digest BLOB PRIMARY KEY) WITHOUT ROWID")
        self._add(texts)
        self.unchanged = Counter[str]()  # the reasons of the texts that got no rewrite

    def choose(self, source: str, answer: Any) -> list[Candidate]:
        """Each next one is the furthest from the source and from those before it, weighed by confidence."""
        candidates = candidates_in(answer, source)
        left = [own for own in candidates if not own.reason]
        chosen, present = list[Candidate](), [_words(source)]
        while len(chosen) < self._count and (left := [own for own in left if not self._has(own.text)]):
            chosen.append(max(left, key=lambda own: _merit(own, present)))
            present.append(_words(chosen[-1].text))
            self._add([chosen[-1].text])
        if source and not chosen:
            self.unchanged[(candidates[0].reason or ALL_PRESENT) if candidates else _NONE_FOUND] += 1
        return chosen

    def close(self) -> None:
        self._known.close()

    def _add(self, texts: Iterable[str]) -> None:
        self._known.executemany("INSERT OR IGNORE INTO texts VALUES (?)", ([_digest(own)] for own in texts))

    def _has(self, text: str) -> bool:
        return bool(self._known.execute("SELECT 1 FROM texts WHERE digest = ?", [_digest(text)]).fetchone())


def _merit(candidate: Candidate, present: list[list[str]]) -> float:
    """New words count on top of the edit distance, or moved words alone would win."""
    words = _words(candidate.text)
    distance = min(Levenshtein.normalized_distance(words, other) for other in present)
    new = len(set(words).difference(*present)) / max(len(words), 1)
    return (distance + 2 * new) * (1 if candidate.confidence is None else candidate.confidence**2)


def _words(text: str) -> list[str]:
    """Texts that differ only in letter case, spacing and punctuation have the same."""
    return _WORD.findall(text.casefold())


def _digest(text: str) -> bytes:
    return hashlib.blake2b(" ".join(_words(text)).encode(), digest_size=16).digest()
