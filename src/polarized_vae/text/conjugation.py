"""The forms of an English verb, by a list of irregular ones and the rules of spelling."""

import re

BASE, SINGULAR, PROGRESSIVE, PAST, PARTICIPLE = range(FORMS := 5)

# Base, past and participle. A stemmer cannot link these, and taggers often confuse the last two.
_LISTED = """
    arise arose arisen, awake awoke awoken, bear bore borne, beat beat beaten, become became become,
    begin began begun, bend bent bent, bet bet bet, bid bid bid, bind bound bound, bite bit bitten,
    bleed bled bled, blow blew blown, break broke broken, breed bred bred, bring brought brought,
    broadcast broadcast broadcast, build built built, burst burst burst, buy bought bought, cast cast cast,
    catch caught caught, choose chose chosen, cling clung clung, come came come, cost cost cost,
    creep crept crept, cut cut cut, deal dealt dealt, dig dug dug, do did done, draw drew drawn,
    drink drank drunk, drive drove driven, eat ate eaten, fall fell fallen, feed fed fed, feel felt felt,
    fight fought fought, find found found, flee fled fled, fling flung flung, fly flew flown,
    forbid forbade forbidden, forecast forecast forecast, foresee foresaw foreseen, forget forgot forgotten,
    forgive forgave forgiven, freeze froze frozen, get got gotten, give gave given, go went gone,
    grind ground ground, grow grew grown, hang hung hung, have had had, hear heard heard, hide hid hidden,
    hit hit hit, hold held held, hurt hurt hurt, keep kept kept, kneel knelt knelt, know knew known,
    lay laid laid, lead led led, leave left left, lend lent lent, let let let, light lit lit,
    lose lost lost, make made made, mean meant meant, meet met met, mislead misled misled,
    mistake mistook mistaken, misunderstand misunderstood misunderstood, outrun outran outrun,
    overcome overcame overcome, overhear overheard overheard, oversee oversaw overseen,
    overtake overtook overtaken, overthrow overthrew overthrown, pay paid paid, put put put, quit quit quit,
    read read read, rebuild rebuilt rebuilt, repay repaid repaid, reset reset reset,
    rewrite rewrote rewritten, ride rode ridden, ring rang rung, rise rose risen, run ran run,
    say said said, see saw seen, seek sought sought, sell sold sold, send sent sent, set set set,
    shake shook shaken, shed shed shed, shine shone shone, shoot shot shot, show showed shown,
    shrink shrank shrunk, shut shut shut, sing sang sung, sink sank sunk, sit sat sat, slay slew slain,
    sleep slept slept, slide slid slid, sling slung slung, speak spoke spoken, speed sped sped,
    spend spent spent, spin spun spun, spit spat spat, split split split, spread spread spread,
    spring sprang sprung, stand stood stood, steal stole stolen, stick stuck stuck, sting stung stung,
    stink stank stunk, stride strode stridden, strike struck struck, string strung strung,
    swear swore sworn, sweep swept swept, swim swam swum, swing swung swung, take took taken,
    teach taught taught, tear tore torn, tell told told, think thought thought, throw threw thrown,
    thrust thrust thrust, tread trod trodden, undergo underwent undergone, understand understood understood,
    undertake undertook undertaken, undo undid undone, uphold upheld upheld, upset upset upset,
    wake woke woken, wear wore worn, weave wove woven, weep wept wept, win won won, wind wound wound,
    withdraw withdrew withdrawn, withhold withheld withheld, wring wrung wrung, write wrote written
"""
IRREGULAR = {verb[0]: verb for verb in map(str.split, _LISTED.split(","))}
_BASE_OF = {word: base for base, verb in IRREGULAR.items() for word in verb} | {"has": "have"}

# A short last syllable with the stress doubles its consonant: "stopped" and "admitted", but "visited".
_DOUBLES = re.compile(
    "^(?:[^aeiou]*|s?qu)[aeiou][bdgklmnprtv]$|(?:[^io]mit|(?:re|in|ns|de|on)fer|pel|cur|trol|g(?:in|et|ret)|quip)$"
)


def form_by_ending(word: str) -> int:
    """A regular verb's form by its ending, which is more reliable than its tag. A participle is past."""
    if word.endswith("ing") and any(vowel in word[:-3] for vowel in "aeiouy"):
        return PROGRESSIVE
    if word.endswith("ed") and len(word) > 3 and (not word.endswith("eed") or word in ("agreed", "freed")):
        return PAST
    return SINGULAR if word.endswith("s") and not word.endswith(("ss", "us")) else BASE


def conjugate(word: str) -> list[str]:
    """The forms of a lower-case verb, from any of them.

    "-ed" and "-ing" leave a regular verb's base and singular as '': compare "invited" with "visited".
    """
    form = form_by_ending(word)
    if word in _BASE_OF or form == BASE:
        return _from_base(_BASE_OF.get(word, word))
    if form == SINGULAR:
        with_y = re.sub("(?<=..)ies$", "ys", word)
        return _from_base(re.sub("(?:(?<=ss|sh|ch|zz|[^h]o)e|(?<=x)e)?s$", "", with_y))
    if form == PAST:
        stem = re.sub("(?<=ee)d$|(?<!e)ed$", "", re.sub("ied$", "yed", word))
        return ["", "", stem + "ing", word, word]
    stem = word.removesuffix("ing")
    for base in (stem, stem + "e", stem[:-1]):
        if base in IRREGULAR and _from_base(base)[PROGRESSIVE] == word:
            return _from_base(base)
    return ["", "", word, _past(stem), _past(stem)]


def _from_base(base: str) -> list[str]:
    stem = base + base[-1] if _DOUBLES.search(base) else re.sub("(?<=[^eoy])e$", "", re.sub("ie$", "y", base))
    ending = "es" if base.endswith(("s", "sh", "ch", "x", "z", "o")) else "s"
    singular = "has" if base == "have" else re.sub("(?<=[^aeiou])y$", "ie", base) + ending
    past = _past(base if base.endswith("e") else stem)
    return [base, singular, stem + "ing", *IRREGULAR.get(base, [base, past, past])[1:]]


def _past(stem: str) -> str:
    return re.sub("(?<=[^aeiou])y$", "i", stem).removesuffix("e") + "ed"
