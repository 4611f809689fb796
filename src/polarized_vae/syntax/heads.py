"""Which word each word depends on. Content words govern: a verb, not its auxiliary, heads a clause."""

from polarized_vae.syntax.tree import Tree

CLAUSES = ("S", "SQ", "SINV", "SBAR", "SBARQ")
NOUN_PHRASES = ("NP", "NX", "NML", "WHNP", "QP")
NO_HEAD = -1

# For each phrase, the prefixes of the labels that may head it, best first, and whether the last match wins.
_NOMINAL = ((("NN", "PRP", "NX", "EX"), True), (("NP",), False), (("CD", "QP", "JJ", "ADJP", "VB"), True))
_VERBAL = ((("VP",), False), (("VB",), False), (("S",), False), (("MD", "ADJP", "NP"), False))
_RULES = {
    **dict.fromkeys(NOUN_PHRASES, _NOMINAL),
    **dict.fromkeys((*CLAUSES, "VP"), _VERBAL),
    "PP": ((("IN", "TO", "VB", "RP"), False), (("PP",), False)),
    "ADJP": ((("JJ", "VB", "ADJP"), True),),
    "ADVP": ((("RB",), True),),
}


def word_heads(tree: Tree) -> list[int]:
    """For each word, the position of the word that governs it, or `NO_HEAD`."""
    heads: list[int] = []
    head_word: dict[int, int] = {}  # by the node's identity
    for node in tree.postorder():
        if node.word is not None:
            head_word[id(node)] = len(heads)
            heads.append(NO_HEAD)
        elif children := [child for child in node.children if id(child) in head_word]:
            head = head_word[id(node)] = head_word[id(head_child(node.label, children))]
            for child in children:
                if head_word[id(child)] != head:
                    heads[head_word[id(child)]] = head
    return heads


def subject_and_predicate(clause: Tree) -> tuple[int, int] | None:
    """Indices among a clause's children: its subject noun phrase, and its first verb phrase."""
    labels = [child.label for child in clause.children]
    predicate = labels.index("VP") if "VP" in labels else 0
    subjects = [place for place in range(predicate) if labels[place] == "NP"]
    return (subjects[-1], predicate) if subjects else None


def head_child(label: str, children: list[Tree]) -> Tree:
    if len(children) > 1:
        for prefixes, last in _RULES.get(label, ()):
            if matches := [child for child in children if child.label.startswith(prefixes)]:
                return matches[-1 if last else 0]
    return next((child for child in children if child.label[:1].isalpha()), children[0])
