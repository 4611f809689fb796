"""How an output changes its source's words, judged from the parse trees of both."""

from typing import NamedTuple, Self

import numpy as np

from polarized_vae.syntax.heads import NO_HEAD
from polarized_vae.syntax.roles import Role
from polarized_vae.syntax.token_features import DETERMINERS, TAGS, Kind
from polarized_vae.text.copying.memory_kernels import NONE
from polarized_vae.text.ranking import WordChanges
from polarized_vae.text.sequences import UNKNOWN, Sequences

_WORTH = np.array([{Kind.STRUCTURE: 0, Kind.FUNCTION: 0, Kind.LINK: 0.5}.get(kind, 1) for kind in Kind])
_PARTICIPANTS = (Role.AGENT, Role.PATIENT, Role.RECIPIENT, Role.ATTRIBUTE)


class ParsedWords(NamedTuple):
    """Each array is [sentences, words]."""

    words: np.ndarray
    keys: np.ndarray  # equal for equal words
    worth: np.ndarray  # to the meaning
    essential: np.ndarray  # a name, a number, a negation or a rare word
    roles: np.ndarray
    is_content_word: np.ndarray  # a content word or a pronoun
    governors: np.ndarray  # the nearest content word above, or NO_HEAD
    determined: np.ndarray  # has an article, or a word in its place
    joined: np.ndarray  # goes on from the word before, as in "12 paintings" or "ice cream"
    tense: np.ndarray  # [sentences] 1 for the past, -1 for the present, 0 with no finite verb

    @classmethod
    def of(cls, sentences: Sequences) -> Self:
        places, real = sentences.places()
        kinds, heads = (
            sentences.token_features["kind"][places] * real,
            sentences.token_features["head"][places].astype(np.int64),
        )
        rare = (kinds == Kind.CONTENT) & (sentences.ids[places] == UNKNOWN)
        words, keys, roles, tags = (
            sentences.token_features[name][places] for name in ("word", "key", "role", "tag")
        )
        is_content_word = (kinds >= Kind.CONTENT) & (kinds != Kind.NEGATION) | real & _tagged(tags, "PRP")
        governors = np.where(real, heads, NO_HEAD)
        while (on_function_word := (governors != NO_HEAD) & ~_at(is_content_word, governors)).any():
            governors = np.where(on_function_word, _at(heads, governors), governors)
        determined = np.zeros((len(words), words.shape[1] + 1), bool)
        determiners = real & _tagged(tags, *DETERMINERS)
        np.put_along_axis(determined, np.where(determiners, heads, NO_HEAD), True, axis=1)
        finite = (real & _tagged(tags, "VBD", "VBZ", "VBP", "MD")).any(1)
        return cls(
            words=words,
            keys=keys,
            worth=_WORTH[kinds],
            essential=(kinds > Kind.CONTENT) | rare,
            roles=roles,
            is_content_word=is_content_word,
            governors=governors,
            determined=determined[:, :-1],
            joined=real & (sentences.token_features["joined"][places] > 0),
            tense=finite * np.where((real & (sentences.token_features["past"][places] > 0)).any(1), 1, -1),
        )

    def core(self) -> np.ndarray:
        """The main verb, and the head word of each of its arguments."""
        top, acts = self.governors == NO_HEAD, self.is_content_word & (self.roles == Role.ACTION)
        takes_part = self.is_content_word & np.isin(self.roles, _PARTICIPANTS)
        # In "a man holding a sign", with no other verb above or beside it, "holding" is the main one.
        main = acts & (top | (_at(top, self.governors) & ~(acts & top).any(1, keepdims=True)))
        return main | (takes_part & (top | _at(main, self.governors)))

    def subject(self) -> np.ndarray:
        """The first argument of the main verb."""
        nouns = self.core() & (self.roles != Role.ACTION)
        return nouns & (nouns.cumsum(1) == 1)


class Changes(NamedTuple):
    scores: dict[str, np.ndarray]  # each [outputs]
    words: list[WordChanges]


def changes(sources: Sequences, outputs: Sequences, copies: np.ndarray) -> Changes:
    """`copies` [outputs, words] gives the source's word that each word repeats, or NONE."""
    source, output, copied = ParsedWords.of(sources), ParsedWords.of(outputs), copies != NONE
    kept = np.zeros((len(sources), source.worth.shape[1] + 1), bool)
    np.put_along_axis(kept, copies, True, axis=1)
    dropped, added = ~kept[:, :-1] & (source.worth > 0), ~copied & (output.worth > 0)

    was, now, moved = _at(source.roles, copies), output.roles, copied & output.is_content_word
    swapped = (was == Role.AGENT) & (now == Role.PATIENT) | (was == Role.PATIENT) & (now == Role.AGENT)
    # Two words stay linked whichever governs: "a man holding" says what "a man holds" does.
    above = np.where(output.governors == NO_HEAD, NONE, _at(copies, output.governors))
    linked = (_at(source.governors, copies) == above) | (_at(source.governors, above) == copies)
    core, recast = source.core(), moved & (was != now)
    before = np.pad(copies[:, :-1], ((0, 0), (1, 0)), constant_values=NONE)
    split = copied & _at(source.joined, copies) & _at(kept, copies - copied) & (before != copies - 1)
    scores = {
        "words_dropped": (dropped * source.worth).sum(1),
        "words_added": (added * output.worth).sum(1),
        "core_changed": (dropped & core).sum(1) + (recast & _at(core, copies)).sum(1),
        "subject_dropped": (dropped & source.subject()).any(1),
        "drift": _share(dropped, source.worth) * _share(added, output.worth),
        "essentials_changed": (dropped & source.essential).sum(1) + (added & output.essential).sum(1),
        "roles_swapped": (moved & swapped).any(1),
        "roles_changed": recast.sum(1),
        "links_changed": (moved & (above != NONE) & ~linked).sum(1),
        "phrases_split": split.sum(1),
        "forms_changed": (moved & (_at(source.keys, copies) != output.keys)).sum(1),
        "articles_changed": (moved & (_at(source.determined, copies) != output.determined)).sum(1),
        "tense_changed": source.tense * (source.tense - output.tense) / 2,
        "words_changed": dropped.any(1) | added.any(1),
    }
    return Changes(
        scores, list(zip(_listed(source.words, dropped), _listed(output.words, added), strict=True))
    )


def _share(chosen: np.ndarray, worth: np.ndarray) -> np.ndarray:
    return (chosen * worth).sum(1) / np.maximum(worth.sum(1), 1)


def _tagged(tags: np.ndarray, *wanted: str) -> np.ndarray:
    return np.isin(tags, [TAGS.index(tag) for tag in wanted])


def _at(values: np.ndarray, places: np.ndarray) -> np.ndarray:
    return np.take_along_axis(values, places, axis=1)


def _listed(words: np.ndarray, chosen: np.ndarray) -> list[list[str]]:
    return [own[mask].tolist() for own, mask in zip(words, chosen, strict=True)]
