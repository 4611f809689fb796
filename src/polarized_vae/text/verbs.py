"""The forms of each English verb, gathered from tagged text, so that a copied verb can be inflected."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping

import numpy as np
import snowballstemmer

from polarized_vae.syntax.roles import BE
from polarized_vae.text.conjugation import (
    BASE,
    FORMS,
    IRREGULAR,
    PARTICIPLE,
    PAST,
    PROGRESSIVE,
    SINGULAR,
    conjugate,
    form_by_ending,
)
from polarized_vae.text.sequences import UNKNOWN

MISSING = -1
FORM_OF_TAG = {"VB": BASE, "VBP": BASE, "VBZ": SINGULAR, "VBG": PROGRESSIVE, "VBD": PAST, "VBN": PARTICIPLE}
_LEAST_COUNT = 2

_STEMMED_AS = {"has": "have", "does": "do", "goes": "go"}


def verb_forms(counts: Mapping[tuple[str, str], int]) -> list[list[str]]:
    """From the counts of (lower-case word, tag): each verb's spellings, with '' for a form never seen."""
    stemmer = snowballstemmer.stemmer("english")
    listed = {word for base, *others in IRREGULAR.values() for word in others if word != base}
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for (word, tag), count in counts.items():
        if tag in FORM_OF_TAG and word.isalpha() and word not in BE and word not in listed:
            seen[stemmer.stemWord(_STEMMED_AS.get(word, word))][word] += count

    verbs = {}
    for stem, words in sorted(seen.items()):
        if words.total() >= _LEAST_COUNT:
            forms = verbs[stem] = [""] * FORMS
            for word, _ in reversed(words.most_common()):
                forms[form_by_ending(word)] = word
            forms[PARTICIPLE] = forms[PAST]
    for base, past, participle in IRREGULAR.values():
        forms = verbs.setdefault(stemmer.stemWord(base), [""] * FORMS)
        forms[BASE], forms[PAST], forms[PARTICIPLE] = base, past, participle
    return [forms for forms in verbs.values() if sum(map(bool, forms)) > 1]


class Verbs:
    """The forms that training saw, and beyond them those that spelling rules give, as unknown words."""

    def __init__(self, seen: list[list[str]], id_of: Callable[[str], int]) -> None:
        self.seen, self._forms = seen, list(map(_completed, seen))
        self._rows = {word: row for row, forms in enumerate(self._forms) for word in forms if word}
        self._rows |= {word: row for row, forms in enumerate(seen) for word in forms if word}
        self._rows |= {forms[BASE]: row for row, forms in enumerate(seen) if forms[BASE]}
        ids = [
            [
                id_of(word) if word else UNKNOWN if guess else MISSING
                for word, guess in zip(*pair, strict=True)
            ]
            for pair in zip(seen, self._forms, strict=True)
        ]
        # [paradigms, FORMS]. The last three: a new verb with a base, one without, and a word that is no verb.
        self.ids = np.array([*ids, [UNKNOWN] * FORMS, [MISSING] * 2 + [UNKNOWN] * 3, [MISSING] * FORMS])

    def forms(self, word: str) -> list[str]:
        return self._forms[self._rows[word]] if word in self._rows else conjugate(word)

    def identify(self, word: str) -> tuple[int, int]:
        """Takes the word as a verb: a number that is equal for all its forms, and its row of `ids`."""
        if word in self._rows:
            return self._rows[word], self._rows[word]
        if not (word.isascii() and word.isalpha()) or word in BE:
            return MISSING, MISSING
        forms = conjugate(word)
        return len(self.seen) + zlib.crc32(forms[PROGRESSIVE].encode()), len(self.seen) + (not forms[BASE])


def _completed(seen: list[str]) -> list[str]:
    guesses = [conjugate(word) for word in seen if word]
    return [next(filter(None, spellings), "") for spellings in zip(seen, *guesses, strict=True)]
