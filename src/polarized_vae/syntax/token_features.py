"""What a sentence's tree says about each of its words."""

from enum import IntEnum
from typing import NamedTuple

from polarized_vae.syntax.heads import NOUN_PHRASES, word_heads
from polarized_vae.syntax.roles import BE, DO, HAVE, Role, word_roles
from polarized_vae.syntax.tree import Tree

VERSION = 1  # raise it when the features change: cached ones are then made again, and models need retraining

# Position 0 of each list stands for whatever is not listed.
TAGS = [
    "?", "CC", "CD", "DT", "EX", "IN", "JJ", "JJR", "JJS", "MD", "NN", "NNS", "NNP", "NNPS", "PDT",
    "POS", "PRP", "PRP$", "RB", "RBR", "RBS", "RP", "TO", "VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "WDT",
    "WP", "WP$", "WRB", "$", ",", ":", ".",
]  # fmt: skip
_PHRASES = [
    "?", "S", "SBAR", "SBARQ", "SQ", "SINV", "FRAG", "NP", "VP", "PP", "ADJP", "ADVP", "PRT", "WHNP",
    "WHADVP", "QP",
]  # fmt: skip
MARKS = ("", "be", "being", "by", "not", "?")  # the only words that count as structure
_DEPTHS = 12

# Number and tense are meaning. If structure held them, a singular noun would get its exemplar's "are".
_SAME_STRUCTURE = {"NNS": "NN", "NNP": "NN", "NNPS": "NN", "VBP": "VBZ", "VBD": "VBZ"}
SHAPE_FACTORS = (len(TAGS), len(MARKS), len(_PHRASES), _DEPTHS, len(Role))

NEGATIONS = frozenset([
    "not", "no", "never", "nobody", "nothing", "none", "nowhere", "neither", "nor", "noone", "cannot",
    "without",
])  # fmt: skip
ARTICLES = ("a", "an", "the")
DETERMINERS = ("DT", "PRP$", "POS", "CD")  # tags
_IN_FULL = {"n't": "not", "'re": "are", "'m": "am", "'ll": "will", "'ve": "have", "'d": "would"}
_BEFORE_NOT = {"ca": "can", "wo": "will", "sha": "shall"}
_TAG_IDS, _PHRASE_IDS = ({label: at for at, label in enumerate(labels)} for labels in (TAGS, _PHRASES))


class Kind(IntEnum):
    """How much of the meaning rests on a word, least first."""

    STRUCTURE = 0  # punctuation, auxiliaries and "there": the decoder writes these for itself
    FUNCTION = 1
    LINK = 2  # prepositions, pronouns, modals and quantifiers
    CONTENT = 3
    NAME = 4
    NUMBER = 5
    NEGATION = 6


class TokenFeatures(NamedTuple):
    tag: int  # in TAGS
    shape: int  # all that a content-blind encoder sees, with a digit for each of SHAPE_FACTORS
    role: int
    kind: int
    head: int  # a position in the sentence, or NO_HEAD
    joined: int  # 1 if it goes on from the word before, as in "New York" or "ice cream"
    past: int  # 1 in a sentence in the past tense


def annotate(tree: Tree) -> tuple[list[str], list[TokenFeatures]]:
    """The words, with contractions written out, and the features of each."""
    places = _places(tree)
    tags = [leaf.label for leaf, *_ in places]
    words = written_out([leaf.word or "" for leaf, *_ in places], tags)
    past = next((tag for tag in tags if tag in ("VBD", "VBZ", "VBP", "MD")), "") == "VBD"
    names = _names(words, tags)
    token_features: list[TokenFeatures] = []
    for at, (role, head) in enumerate(zip(word_roles(tree), word_heads(tree), strict=True)):
        (_, parent, opens, depth), word, tag = places[at], words[at].lower(), tags[at]
        kind = _kind(word, tag, role, names[at])
        shape = _TAG_IDS.get(_SAME_STRUCTURE.get(tag, tag), 0)
        digits = (_mark(word, role), _PHRASE_IDS.get(opens, 0), min(depth, _DEPTHS - 1), role)
        for base, digit in zip(SHAPE_FACTORS[1:], digits, strict=True):
            shape = shape * base + digit
        together = at > 0 and parent is places[at - 1][1] and parent.label in (*NOUN_PHRASES, "ADJP")
        joined = (together and token_features[-1].kind >= Kind.CONTENT) or (
            at > 0 and names[at] and names[at - 1]
        )
        token_features.append(TokenFeatures(_TAG_IDS.get(tag, 0), shape, role, kind, head, joined, past))
    return words, token_features


def _places(tree: Tree) -> list[tuple[Tree, Tree, str, int]]:
    """For each word: its node, its phrase, the highest phrase that starts with it, and its depth."""
    places, pending = [], [(child, tree, "", 0) for child in reversed(tree.children)]
    while pending:
        node, parent, opens, depth = pending.pop()
        if node.word is not None:
            places.append((node, parent, opens, depth))
        for at in reversed(range(len(node.children))):
            pending.append((node.children[at], node, "" if at else opens or node.label, depth + 1))
    return places


def written_out(words: list[str], tags: list[str]) -> list[str]:
    """With contractions in full."""
    plain = [word.lower().replace("’", "'") for word in words]
    full = []
    for word, short, tag, following in zip(words, plain, tags, [*plain[1:], ""], strict=False):
        if short == "'s" and tag == "VBZ":
            word = "is"
        full.append(_BEFORE_NOT.get(short, word) if following == "n't" else _IN_FULL.get(short, word))
    return full


def _names(words: list[str], tags: list[str]) -> list[bool]:
    """The parser is blind to letter case, which is the best sign of a name unless every word has it."""
    marked = [word != "I" and word != word.lower() and word.lower() not in ARTICLES for word in words]
    if len(words) > 3 and not any(map(str.islower, words)):
        return [tag.startswith("NNP") for tag in tags]
    if marked and marked[0] and words[0][1:] == words[0][1:].lower():
        continues = any(marked[1:2]) and tags[0].startswith(("NN", "JJ", "VB", "RB"))
        marked[0] = tags[0].startswith("NNP") or continues
    return marked


def _kind(word: str, tag: str, role: Role, is_name: bool) -> Kind:
    if word in NEGATIONS:
        return Kind.NEGATION
    if tag == "CD" or any(map(str.isdigit, word)):
        return Kind.NUMBER
    if is_name:
        return Kind.NAME
    if tag == "POS" or word in ARTICLES or (word == "by" and role == Role.AGENT):
        return Kind.FUNCTION
    if word in BE or tag == "EX" or (word in DO + HAVE and role == Role.AUXILIARY):
        return Kind.STRUCTURE
    if not word.strip(".,;:!?\"'()[]{}-–—…“”‘’`"):
        return Kind.STRUCTURE
    if tag in ("TO", "WDT", "WP") or word == "and":
        return Kind.FUNCTION
    return Kind.LINK if tag.startswith(("IN", "RP", "PRP", "MD", "DT", "PDT", "CC", "W")) else Kind.CONTENT


def _mark(word: str, role: Role) -> int:
    if word in BE and word not in ("being", "'s"):
        word = "be"
    return MARKS.index(word) if word in MARKS and (word != "by" or role == Role.AGENT) else 0
