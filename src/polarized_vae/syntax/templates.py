"""Parse templates: the top of a tree, such as (S (NP) (VP) (.))."""

import re

from polarized_vae.support.errors import InputError
from polarized_vae.syntax.tree import ROOT, Tree, TreeError, read_tree

_WORD = re.compile(r"(?<=[^\s()]) [^\s()]+(?=\))", re.ASCII)


def without_words(brackets: str, blank: str = "") -> str:
    """With `blank`, if there is one, in the place of each word."""
    return _WORD.sub(blank and f" {blank}", brackets)


def read_template(brackets: str) -> Tree:
    """Under ROOT, and in upper case. Words, if there are any, count for nothing."""
    try:
        tree = read_tree(brackets.upper())
    except TreeError as error:
        hint = "Write labelled brackets, such as '(S (NP) (VP) (.))'."
        raise InputError(f"Broken template {error.fault} {hint}") from None
    return tree if tree.label == ROOT else Tree(ROOT, [tree])


def fits(template: Tree, tree: Tree) -> bool:
    """Whether `tree` starts as `template` does. A node of the template with no children matches any below."""
    pending = [(template, tree)]
    while pending:
        wanted, node = pending.pop()
        if wanted.label != node.label or (wanted.children and len(wanted.children) != len(node.children)):
            return False
        pending += zip(wanted.children, node.children, strict=False)
    return True


def top_of(tree: Tree) -> str:
    """The template of a tree's first two levels under ROOT."""
    return " ".join(
        str(Tree(top.label, [Tree(child.label) for child in top.children])) for top in tree.children
    )
