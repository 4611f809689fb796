"""The forms of each English verb, gathered from tagged text, so that a copied verb can be inflected."""

from collections import Counter, defaultdict
from collections.abc import Mapping

import snowballstemmer

from polarized_vae.syntax.roles import BE

FORMS = 5
FORM_OF_TAG = {"VB": 0, "VBP": 0, "VBZ": 1, "VBG": 2, "VBD": 3, "VBN": 4}
_PAST, _PARTICIPLE = 3, 4
_LEAST_COUNT = 2

# Base, past and participle. A stemmer cannot link these, and taggers often confuse the last two.
_IRREGULAR = """
    beat beat beaten, become became become, begin began begun, bend bent bent, bite bit bitten,
    blow blew blown, break broke broken, bring brought brought, build built built, buy bought bought,
    catch caught caught, choose chose chosen, come came come, cut cut cut, dig dug dug, do did done,
    draw drew drawn, drink drank drunk, drive drove driven, eat ate eaten, fall fell fallen, feed fed fed,
    feel felt felt, fight fought fought, find found found, fly flew flown, forget forgot forgotten,
    freeze froze frozen, get got gotten, give gave given, go went gone, grow grew grown, hang hung hung,
    have had had, hear heard heard, hide hid hidden, hit hit hit, hold held held, hurt hurt hurt,
    keep kept kept, kneel knelt knelt, know knew known, lay laid laid, lead led led, leave left left,
    lend lent lent, let let let, light lit lit, lose lost lost, make made made, mean meant meant,
    meet met met, pay paid paid, put put put, read read read, ride rode ridden, ring rang rung,
    rise rose risen, run ran run, say said said, see saw seen, seek sought sought, sell sold sold,
    send sent sent, set set set, shake shook shaken, shoot shot shot, show showed shown, shut shut shut,
    sing sang sung, sink sank sunk, sit sat sat, sleep slept slept, slide slid slid, speak spoke spoken,
    spend spent spent, spin spun spun, stand stood stood, steal stole stolen, stick stuck stuck,
    sting stung stung, strike struck struck, sweep swept swept, swim swam swum, swing swung swung,
    take took taken, teach taught taught, tear tore torn, tell told told, think thought thought,
    throw threw thrown, understand understood understood, wake woke woken, wear wore worn,
    weave wove woven, win won won, write wrote written
"""
_STEMMED_AS = {"has": "have", "does": "do", "goes": "go"}


def verb_forms(counts: Mapping[tuple[str, str], int]) -> list[list[str]]:
    """From the counts of (lower-case word, tag): each verb's spellings, with '' for a form never seen."""
    stemmer = snowballstemmer.stemmer("english")
    irregular = [verb.split() for verb in _IRREGULAR.split(",")]
    listed = {word for base, *others in irregular for word in others if word != base}
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for (word, tag), count in counts.items():
        if tag in FORM_OF_TAG and word.isalpha() and word not in BE and word not in listed:
            seen[stemmer.stemWord(_STEMMED_AS.get(word, word))][word] += count

    verbs = {}
    for stem, words in sorted(seen.items()):
        if words.total() >= _LEAST_COUNT:
            forms = verbs[stem] = [""] * FORMS
            for word, _ in reversed(words.most_common()):
                forms[_regular_form(word)] = word
            forms[_PARTICIPLE] = forms[_PAST]
    for base, past, participle in irregular:
        forms = verbs.setdefault(stemmer.stemWord(base), [""] * FORMS)
        forms[0], forms[_PAST], forms[_PARTICIPLE] = base, past, participle
    return [forms for forms in verbs.values() if sum(map(bool, forms)) > 1]


def _regular_form(word: str) -> int:
    """By the ending, which is surer than the tag."""
    if word.endswith("ing") and any(vowel in word[:-3] for vowel in "aeiouy"):
        return FORM_OF_TAG["VBG"]
    if word.endswith("ed") and len(word) > 3 and (not word.endswith("eed") or word in ("agreed", "freed")):
        return _PAST
    return FORM_OF_TAG["VBZ"] if word.endswith("s") and not word.endswith(("ss", "us")) else 0
