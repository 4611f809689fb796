"""Constituency trees, to and from Penn brackets. Nothing here recurses, so depth cannot crash it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from polarized_vae.support.errors import InputError

ROOT = "ROOT"
MAX_DEPTH = 1000
MAX_NODES = 4000  # a sentence has two or three for each word
MAX_LENGTH = 1_000_000  # characters, with any indentation

# ASCII white space only: the Stanford parser writes "2 1/2" as one word with a no-break space.
_TOKEN = re.compile(r"[()]|[^()\s]+", re.ASCII)


@dataclass(slots=True, eq=False, repr=False)
class Tree:
    """A phrase with `children`, or a preterminal: a part-of-speech tag with its `word`."""

    label: str
    children: list["Tree"] = field(default_factory=list)
    word: str | None = None

    def preorder(self) -> Iterator["Tree"]:
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending += node.children[::-1]

    def postorder(self) -> list["Tree"]:
        mirrored, pending = [], [self]
        while pending:
            node = pending.pop()
            mirrored.append(node)
            pending += node.children
        return mirrored[::-1]

    def words(self) -> list[str]:
        """The words from left to right, with round brackets unescaped."""
        return [node.word for node in self.preorder() if node.word is not None]

    @property
    def plain(self) -> str:
        """The word in lower case, with a straight apostrophe; empty for a phrase."""
        return (self.word or "").lower().replace("’", "'")

    def top(self, depth: int) -> "Tree":
        """A copy of the `depth` levels below this node, without words."""
        copy = Tree(self.label)
        pending = [(self, copy, 0)]
        while pending:
            node, own, level = pending.pop()
            if node.children and level < depth:
                own.children = [Tree(child.label) for child in node.children]
                pending += [(*pair, level + 1) for pair in zip(node.children, own.children, strict=True)]
            else:
                own.word = "_"
        return copy

    def preorder_labels(self) -> list[str]:
        """Phrase labels and tags, parents first, without the words."""
        return [node.label for node in self.preorder()]

    def __str__(self) -> str:
        pieces: list[str] = []
        pending: list[Tree | None] = [self]  # None closes a phrase
        while pending:
            node = pending.pop()
            if node is None:
                pieces.append(")")
            elif node.word is not None:
                pieces.append(f" ({node.label} {escaped(node.word)})")
            else:
                pieces.append(f" ({node.label}")
                pending += [None, *node.children[::-1]]
        return "".join(pieces)[1:]

    def __repr__(self) -> str:
        return f"read_tree({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tree) and str(self) == str(other)


def escaped(word: str) -> str:
    return word.replace("(", "-LRB-").replace(")", "-RRB-")


def read_tree(brackets: str) -> Tree:
    """The one tree in `brackets`. An unlabelled root becomes ROOT; other labels stay as written.

    Refuses broken brackets, and a tree over `MAX_DEPTH`, `MAX_NODES` or `MAX_LENGTH`.
    """
    if len(brackets) > MAX_LENGTH:
        raise _too_big(brackets, f"is over {MAX_LENGTH:,} characters long")
    root: Tree | None = None
    path: list[Tree] = []
    previous, nodes = "", 0
    for token in _TOKEN.findall(brackets):
        if not path and (root is not None or token != "("):
            raise _broken(brackets, f"'{token[:20]}' is outside the tree")
        if previous == "(":
            if token not in "()":
                path[-1].label = previous = token
                continue
            if token == ")" or len(path) > 1:
                raise _broken(brackets, "a bracket has no label")
        if token == ")":
            root = path.pop()
        elif path and (path[-1].word is not None or (token != "(" and path[-1].children)):
            raise _broken(brackets, f"a word under {path[-1].label[:20]} has no tag of its own")
        elif token == "(":
            if len(path) == MAX_DEPTH:
                raise _too_big(brackets, f"is nested more than {MAX_DEPTH} deep")
            if (nodes := nodes + 1) > MAX_NODES:
                raise _too_big(brackets, f"has more than {MAX_NODES} nodes")
            node = Tree(ROOT)
            if path:
                path[-1].children.append(node)
            path.append(node)
        else:
            path[-1].word = token.replace("-LRB-", "(").replace("-RRB-", ")")
        previous = token
    if path or root is None:
        raise _broken(brackets, f"{len(path)} more ')' needed" if path else "it is empty")
    return root


class TreeError(InputError):
    """A tree that cannot be read. A template's reader words the same `fault` in its own way."""

    def __init__(self, brackets: str, fault: str, hint: str) -> None:
        self.fault = f"'{' '.join(brackets[:1000].split())[:50]}': {fault}."
        super().__init__(f"Broken tree {self.fault} {hint}")


def _broken(brackets: str, cause: str) -> TreeError:
    example = "(ROOT (S (NP (NNS Dogs)) (VP (VBP bark))))"
    return TreeError(brackets, cause, f"Write Penn brackets, such as {example}.")


def _too_big(brackets: str, fault: str) -> TreeError:
    return TreeError(
        brackets, f"it {fault}, which is the limit", "Look for a missing ')', or split its sentence."
    )
