"""A copying decoder's tokens as text."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from polarized_vae.syntax.token_features import ARTICLES, DETERMINERS, TAGS, Kind
from polarized_vae.text.conjugation import FORMS
from polarized_vae.text.lexicon import Lexicon
from polarized_vae.text.sequences import Sequences

_SOUND_AS_VOWELS = ("hour", "honest", "honor", "honour", "heir", "8", "11", "18")
_SOUND_AS_CONSONANTS = ("uni", "use", "usu", "ute", "uk", "uri", "ufo", "eu", "ewe", "one", "once")


def spell(tokens: Sequence[int], lexicon: Lexicon, sources: Sequences, places: np.ndarray) -> str:
    """`places` says where in `sources` each slot's word lies. A copied word comes out as it was typed."""
    words: list[str] = []
    origins: list[int] = []
    for token in tokens:
        slot, form = divmod(token - len(lexicon), FORMS)
        if slot >= 0 and words and words[-1] in ARTICLES and _takes_no_article(sources, places[slot], slot):
            del words[-1], origins[-1]  # a structure does not tell a name from a noun
        origins.append(slot)
        words.append(
            lexicon.written(token) if slot < 0 else lexicon.spell(sources, places[slot], form, slot == 0)
        )
    for at, (word, following) in enumerate(pairwise(words)):
        as_in_source = origins[at] >= 0 and origins[at + 1] == origins[at] + 1
        if word in ("a", "an") and not as_in_source:
            words[at] = "an" if _starts_with_a_vowel(following.lower()) else "a"
    return lexicon.sentence(words)


def _takes_no_article(sources: Sequences, place: int, slot: int) -> bool:
    """A pronoun, or a name that is a phrase by itself in the source: not "the Nile", nor "Thai food"."""
    kinds, tags, joined = (sources.token_features[name] for name in ("kind", "tag", "joined"))
    if kinds[place] != Kind.NAME:
        return bool(TAGS[tags[place]] == "PRP")
    end = place + 1
    while joined[end] and kinds[end] == Kind.NAME:
        end += 1
    return not (joined[place] or joined[end] or (slot and TAGS[tags[place - 1]] in DETERMINERS))


def _starts_with_a_vowel(word: str) -> bool:
    return word.startswith(_SOUND_AS_VOWELS) or (
        word[0] in "aeiou" and not word.startswith(_SOUND_AS_CONSONANTS)
    )
