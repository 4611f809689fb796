"""Rules for the grammar errors that a small decoder makes and its own likelihood does not detect."""

from polarized_vae.syntax.heads import head_child, subject_and_predicate
from polarized_vae.syntax.roles import BE, DO, HAVE
from polarized_vae.syntax.token_features import ARTICLES
from polarized_vae.syntax.tree import Tree

_ONE, _MANY, _SPEAKER = "one", "many", "speaker"
_NUMBER_OF_WORD = {
    "i": _SPEAKER,
    **dict.fromkeys(("he", "she", "it", "this"), _ONE),
    **dict.fromkeys(("you", "we", "they", "these", "those", "people", "police"), _MANY),
}
_NUMBER_OF_TAG = {"NN": _ONE, "NNP": _ONE, "NNS": _MANY, "NNPS": _MANY}
# The subjects that a verb takes, by its spelling or else by its tag.
_SUBJECTS = {
    "am": (_SPEAKER,), "was": (_ONE, _SPEAKER), "are": (_MANY,), "were": (_MANY,), "be": (),
    "VBZ": (_ONE,), "VBP": (_MANY, _SPEAKER), "VB": (_MANY, _SPEAKER),
}  # fmt: skip
_NEED_MORE = ("by", "of", "in", "at", "to", "from", "with", "into", "as", "while", "and", "because")
_FINITE = ("VB", "VBP", "VBZ", "VBD", "MD")
_SUBJECT_FORMS, _OBJECT_FORMS = ("i", "he", "she", "we", "they"), ("me", "him", "her", "us", "them")


def count_faults(tree: Tree) -> int:
    """Idioms and parser errors count too, so compare a sentence's count with its source's."""
    nodes = list(tree.preorder())
    in_phrases = sum(
        sum(_CHECKS[node.label](node, child) for child in node.children)
        for node in nodes
        if node.label in _CHECKS
    )
    leaves = [_EDGE, *(node for node in nodes if node.word is not None), _EDGE]
    stranded = sum(map(_is_stranded, leaves, leaves[1:], leaves[2:]))
    return in_phrases + stranded + _runs_on(nodes) + _lacks_main_clause(nodes)


def _lacks_main_clause(nodes: list[Tree]) -> bool:
    """As in "a dog that barks". A caption with no finite verb at all is left alone."""
    labels = [node.label for node in nodes]
    return labels[1:2] == ["NP"] and "WHNP" in labels


def _runs_on(nodes: list[Tree]) -> bool:
    """More clauses than words to join them, as in "there is a dog barks"."""
    phrases = [node for node in nodes if node.label == "VP"]
    helped = {id(child) for phrase in phrases if _verb(phrase) is not _EDGE for child in phrase.children}
    clauses = sum(_verb(phrase).label in _FINITE and id(phrase) not in helped for phrase in phrases)
    subordinators = sum(node.label == "SBAR" and node.children[0].label != "S" for node in nodes)
    return clauses > 1 + subordinators + sum(node.label == "CC" for node in nodes)


def _has_wrong_subject(_: Tree, clause: Tree) -> bool:
    if clause.label != "S" or not (places := subject_and_predicate(clause)):
        return False
    subject, predicate = (clause.children[place] for place in places)
    if _first_leaf(subject).label == "EX":
        subject = next((child for child in predicate.children if child.label in ("NP", "S")), subject)
        if _is_definite(subject):
            return True
    verb, number = _verb(predicate), _number(subject)
    takes = _SUBJECTS.get(verb.plain, _SUBJECTS.get(verb.label))
    return _is_just(subject, _OBJECT_FORMS) or bool(number and takes is not None and number not in takes)


def _does_not_follow(phrase: Tree, child: Tree) -> bool:
    """A pronoun in the wrong case, or a verb in a form that its auxiliary does not take."""
    if child.label != "VP" or phrase.label != "VP":
        return _is_just(child, _SUBJECT_FORMS)
    helper, verb = _verb(phrase), _verb(child)
    if helper.label == "MD" or helper.plain in DO:
        return verb.label not in ("VB", "VBP") or (helper.plain in DO and verb.plain in BE)
    if helper.plain in BE:
        return verb.label in ("VB", "VBP", "VBZ") or verb.plain in BE - {"being"}
    return helper.plain in HAVE and verb.label in ("VB", "VBP", "VBZ", "VBG")


def _is_passive_with_object(_: Tree, child: Tree) -> bool:
    """As in "there is a storm destroyed houses"."""
    return child.label == "VP" and [part.label for part in child.children[:2]] == ["VBN", "NP"]


def _is_stranded(before: Tree, leaf: Tree, after: Tree) -> bool:
    """A word that cannot stand between these two."""
    if leaf.plain == "not":
        helped = before.label == "MD" or before.plain in (*BE, *DO, *HAVE)
        return not helped and after.label not in ("VBG", "TO")
    if leaf.plain in ARTICLES:
        plural = leaf.plain != "the" and after.label == "NNS"
        return plural or after.label in ("DT", "IN", "TO", "CC", "PRP", "PRP$", "VBZ", ",", ".")
    if leaf.plain == "by" and after.label.startswith(("VB", "IN")):
        return True
    if leaf.plain in (*BE, *_NEED_MORE, *_SUBJECT_FORMS):
        return after.label == "."
    return leaf.label == "CD" and before.label == "NNS" and not after.label.startswith(("NN", "JJ"))


def _number(phrase: Tree) -> str | None:
    """None where usage allows either, as in "a group of men"."""
    while phrase.children:
        labels = [child.label for child in phrase.children]
        if "CC" in labels and phrase.label == "NP" and labels.count("JJ") < 2:
            return _MANY if phrase.children[labels.index("CC")].plain == "and" else None
        if "PP" in labels and _first_leaf(phrase.children[labels.index("PP")]).plain == "of":
            return None
        phrase = phrase.children[0] if phrase.label == "S" else head_child(phrase.label, phrase.children)
    return _NUMBER_OF_WORD.get(phrase.plain, _NUMBER_OF_TAG.get(phrase.label))


def _is_definite(phrase: Tree) -> bool:
    first = _first_leaf(phrase)
    return first.plain == "the" or first.label in ("PRP", "PRP$", "NNP")


def _is_just(phrase: Tree, words: tuple[str, ...]) -> bool:
    return phrase.label == "NP" and len(phrase.children) == 1 and phrase.children[0].plain in words


def _verb(phrase: Tree) -> Tree:
    return next((child for child in phrase.children if child.label.startswith(("VB", "MD", "TO"))), _EDGE)


def _first_leaf(node: Tree) -> Tree:
    while node.children:
        node = node.children[0]
    return node


_EDGE = Tree(".", word=".")
_CHECKS = {
    **dict.fromkeys(("ROOT", "S", "SBAR"), _has_wrong_subject),
    **dict.fromkeys(("VP", "PP"), _does_not_follow),
    "NP": _is_passive_with_object,
}
