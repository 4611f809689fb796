"""Other trees for the words of a sentence, such as its passive.

These trees only supply a syntax code, so their verbs are left uninflected.
"""

from dataclasses import dataclass, replace
from typing import Self

from polarized_vae.syntax.heads import subject_and_predicate
from polarized_vae.syntax.roles import BE, DO, HAVE
from polarized_vae.syntax.tree import ROOT, Tree

_ADJUNCTS = ("PP", "SBAR")
_IS, _BEING, _BEEN = Tree("VBZ", word="is"), Tree("VBG", word="being"), Tree("VBN", word="been")
_BY, _COMMA, _THERE = Tree("IN", word="by"), Tree(",", word=","), Tree("NP", [Tree("EX", word="there")])


@dataclass(frozen=True)
class Clause:
    opening: list[Tree]
    subject: Tree
    helpers: list[list[Tree]]  # each auxiliary, with the adverbs after it
    verb: Tree
    rest: list[Tree]
    closing: list[Tree]

    @classmethod
    def of(cls, tree: Tree) -> Self | None:
        """None unless the tree is one statement, with a subject just before its verb."""
        if len(tree.children) != 1 or tree.children[0].label != "S":
            return None
        parts, places = tree.children[0].children, subject_and_predicate(tree.children[0])
        if not places or places[0] + 1 != places[1]:
            return None
        at, helpers = places[1], []
        inside = parts[at].children
        while inside[0].word and inside[-1].label == "VP":
            helpers.append(inside[:-1])
            inside = inside[-1].children
        if not inside[0].label.startswith("VB"):
            return None
        opening = [part for part in parts[: at - 1] if part.label != ","]
        return cls(opening, parts[at - 1], helpers, inside[0], _detached(inside[1:]), parts[at + 1 :])

    def tree(self) -> Tree:
        predicate = Tree("VP", [self.verb, *self.rest])
        for helper in reversed(self.helpers):
            predicate = Tree("VP", [*helper, predicate])
        opening = [*self.opening, _COMMA] if self.opening else []
        return Tree(ROOT, [Tree("S", [*opening, self.subject, predicate, *self.closing])])


def rearranged(tree: Tree) -> list[Tree]:
    """The other voice and "there is", and each with its last adjunct first or its first adjunct last."""
    if not (clause := Clause.of(tree)):
        return []
    others = [found for change in (_passive, _active, _existential) if (found := change(clause))]
    others += [found for each in [clause, *others] if (found := _with_adjunct_moved(each))]
    return [other.tree() for other in others]


def _detached(rest: list[Tree]) -> list[Tree]:
    """The parser often hangs "in the park" on the noun before it."""
    if rest and [child.label for child in rest[-1].children] in (["NP", "PP"], ["IN", "NP"]):
        first, second = rest[-1].children
        if first.label == "NP" and _preposition(second) != "of":
            return [*rest[:-1], first, second]
        if first.label == "IN" and len(inner := _detached([second])) > 1:
            return [*rest[:-1], Tree("PP", [first, inner[0]]), *inner[1:]]
    return rest


def _with_adjunct_moved(clause: Clause) -> Clause | None:
    if clause.opening:
        return replace(clause, opening=[], rest=[*clause.rest, *clause.opening])
    needed = len(clause.rest) == 1 and clause.verb.plain in BE
    if not clause.rest or needed or clause.rest[-1].label not in _ADJUNCTS or _is_agent(clause.rest[-1]):
        return None
    return replace(clause, opening=clause.rest[-1:], rest=clause.rest[:-1])


def _passive(clause: Clause) -> Clause | None:
    helpers, last = clause.helpers, clause.helpers[-1][0].plain if clause.helpers else ""
    if not clause.rest or clause.rest[0].label != "NP" or clause.verb.plain in (*BE, *HAVE):
        return None
    if last in BE and clause.verb.label != "VBG":
        return None
    if not helpers or last in DO:
        helpers = [[_IS, *(helpers[-1][1:] if helpers else [])]]
    else:
        helpers = [*helpers, [_BEING if last in BE else _BEEN if last in HAVE else Tree("VB", word="be")]]
    rest = [Tree("PP", [_BY, clause.subject]), *clause.rest[1:]]
    return replace(clause, subject=clause.rest[0], helpers=helpers, verb=_as(clause.verb, "VBN"), rest=rest)


def _active(clause: Clause) -> Clause | None:
    agent = next(filter(_is_agent, clause.rest), None)
    if not agent or not clause.helpers or clause.verb.label != "VBN":
        return None
    *helpers, (be, *adverbs) = clause.helpers
    tag = be.label
    if adverbs and not helpers:
        helpers, tag = [[Tree(tag, word="does"), *adverbs]], "VB"
    rest = [clause.subject, *(part for part in clause.rest if part is not agent)]
    return replace(clause, subject=agent.children[1], helpers=helpers, verb=_as(clause.verb, tag), rest=rest)


def _existential(clause: Clause) -> Clause | None:
    if clause.subject.children[0].label == "EX" or any(len(helper) > 1 for helper in clause.helpers):
        return None
    if not clause.helpers and clause.verb.plain in BE:
        said = clause.rest
        if {part.label for part in said} != {"PP"}:
            return None
    elif not clause.helpers or (len(clause.helpers) == 1 and clause.verb.label == "VBG"):
        said = [Tree("VP", [_as(clause.verb, "VBG"), *clause.rest])]
    else:
        return None
    return replace(clause, subject=_THERE, helpers=[], verb=_IS, rest=[Tree("NP", [clause.subject, *said])])


def _is_agent(part: Tree) -> bool:
    return _preposition(part) == "by" and [child.label for child in part.children[1:]] == ["NP"]


def _preposition(part: Tree) -> str:
    return part.children[0].plain if part.label == "PP" else ""


def _as(verb: Tree, tag: str) -> Tree:
    return Tree(tag, word=verb.word)
