"""Who does what to whom. A word has the same role in the active, the passive and after "there is"."""

from enum import IntEnum

from polarized_vae.syntax.heads import CLAUSES, NOUN_PHRASES, subject_and_predicate
from polarized_vae.syntax.tree import Tree

BE = frozenset(("be", "am", "is", "are", "was", "were", "been", "being", "'s", "'re", "'m"))
DO, HAVE = ("do", "does", "did"), ("have", "has", "had", "having")
_PASSIVE_AUXILIARIES = BE | {"get", "gets", "got", "getting"}


class Role(IntEnum):
    NONE = 0
    AGENT = 1
    PATIENT = 2
    RECIPIENT = 3
    ATTRIBUTE = 4  # what follows "is"
    OBJECT = 5  # of a preposition
    OWNER = 6
    ACTION = 7
    AUXILIARY = 8
    MODIFIER = 9


def word_roles(tree: Tree) -> list[Role]:
    """The role of each word. The words of a simple noun phrase share one."""
    leaves = [node for node in tree.preorder() if node.word is not None]
    existential = any(leaf.label == "EX" for leaf in leaves)
    roles: dict[int, Role] = {}  # by the node's identity; a role given from further up stands
    for node in tree.preorder():
        if node.children:
            for child, role in _assign(node, roles.get(id(node), Role.NONE), existential):
                roles.setdefault(id(child), role)
    return [roles.get(id(leaf), Role.NONE) for leaf in leaves]


def _assign(node: Tree, own: Role, existential: bool) -> list[tuple[Tree, Role]]:
    phrases = _children(node, "NP")
    if node.label in NOUN_PHRASES or node.label in ("ADJP", "ADVP", "PRT", "UCP"):
        if node.children[-1].label == "POS":
            own = Role.OWNER
        elif own == Role.NONE:
            own = Role.MODIFIER
        return [(child, own) for child in node.children if child.label not in ("PP", "VP", *CLAUSES)]
    if node.label == "PP":
        return [(child, Role.OBJECT if child.label == "NP" else Role.MODIFIER) for child in node.children]
    if node.label == "VP":
        return _verb_phrase(node, existential)
    # A clause, or a fragment, which is about its first noun phrase.
    predicates = _children(node, "VP")
    verbs = [(verb, Role.AUXILIARY if predicates else Role.ACTION) for verb in _children(node, "VB")]
    if node.label in CLAUSES and predicates:
        if not (places := subject_and_predicate(node)):
            return verbs
        asked = verbs[0][0].plain if verbs else ""
        role = Role.PATIENT if _is_passive(predicates[0], asked) else Role.AGENT
        return [*verbs, (node.children[places[0]], role)]
    return verbs + [(phrase, _topic(phrase)) for phrase in phrases[:1]]


def _verb_phrase(node: Tree, existential: bool) -> list[tuple[Tree, Role]]:
    verbs, objects = _children(node, "VB"), _children(node, "NP")
    helps = any(child.label == "VP" for child in node.children)
    roles = [(verb, Role.AUXILIARY if helps else Role.ACTION) for verb in verbs]
    roles += [(phrase, Role.ATTRIBUTE) for phrase in _children(node, "ADJP")]
    if verbs and verbs[0].plain in BE:
        return roles + [(phrase, _topic(phrase) if existential else Role.ATTRIBUTE) for phrase in objects]
    if agent := _by_phrase(node):
        roles += [(child, Role.AGENT) for child in agent.children]
    if len(objects) > 1 and objects[0].children[-1].label.startswith(("NN", "PRP")):
        roles.append((objects[0], Role.RECIPIENT))
    return roles + [(phrase, Role.PATIENT) for phrase in objects]


def _topic(phrase: Tree) -> Role:
    """The role of a noun phrase that is no verb's subject, as in "a cat being chased by a dog"."""
    predicates = _children(phrase, "VP")
    return Role.PATIENT if predicates and _by_phrase(_innermost(predicates[0])[0]) else Role.AGENT


def _is_passive(predicate: Tree, auxiliary: str) -> bool:
    main, nearest = _innermost(predicate)
    helped = (nearest or auxiliary) in _PASSIVE_AUXILIARIES
    return (helped and bool(_children(main, ("VBN", "VBD")))) or bool(
        _by_phrase(main) and _children(main, "VBN")
    )


def _innermost(predicate: Tree) -> tuple[Tree, str]:
    """The phrase of the main verb, and the auxiliary just before it."""
    auxiliary = ""
    while inner := _children(predicate, "VP"):
        auxiliary = next((verb.plain for verb in _children(predicate, "VB")), auxiliary)
        predicate = inner[0]
    return predicate, auxiliary


def _by_phrase(predicate: Tree) -> Tree | None:
    if not _children(predicate, "VBN"):
        return None
    phrases = (child for child in _children(predicate, "PP") if child.children)
    return next((phrase for phrase in phrases if phrase.children[0].plain == "by"), None)


def _children(node: Tree, prefix: str | tuple[str, ...]) -> list[Tree]:
    return [child for child in node.children if child.label.startswith(prefix)]
