"""Treebank files: Penn brackets, a tree to a line or spread over lines, gzipped or not."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from polarized_vae.data.lines import DEFAULT_ENCODING, read_lines
from polarized_vae.support.errors import InputError
from polarized_vae.syntax.tree import MAX_LENGTH, ROOT, Tree, TreeError, read_tree

_FUNCTION_TAGS = re.compile(r"(?<=.)[-=|].*")


def read_treebank(path: Path, encoding: str = DEFAULT_ENCODING) -> list[Tree]:
    """The trees in `path`, each under ROOT, without function tags and empty elements.

    Refuses a file that is unreadable or has no tree, and a broken tree, giving the line where it starts.
    """
    trees = []
    for line_number, brackets in _balanced_blocks(read_lines(path, encoding)):
        try:
            trees.append(_simplified(read_tree(brackets)))
        except TreeError as error:
            raise InputError(f"{path}, line {line_number}: {error}") from None
    if not trees:
        raise InputError(f"{path} holds no trees. Give a file of Penn brackets.")
    return trees


def _balanced_blocks(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Runs of lines that close their brackets or outgrow a tree, each with its first line's number."""
    block: list[str] = []
    start = depth = length = 0
    for number, line in enumerate(lines, start=1):
        if not block and line.isspace():
            continue
        start = start if block else number
        block.append(line)
        depth, length = depth + line.count("(") - line.count(")"), length + len(line)
        if depth <= 0 or length > MAX_LENGTH:
            yield start, "".join(block)
            block, depth, length = [], 0, 0
    if block:
        yield start, "".join(block)


def _simplified(tree: Tree) -> Tree:
    for node in tree.postorder():
        if node.word is None:
            node.label = _FUNCTION_TAGS.sub("", node.label)
            node.children = [
                child for child in node.children if child.label != "-NONE-" and (child.children or child.word)
            ]
    if tree.word is None and tree.label in (ROOT, "TOP"):
        return Tree(ROOT, tree.children)
    return Tree(ROOT, [tree])
