"""Treebank files: Penn brackets, a tree to a line or spread over lines, gzipped or not."""

import gzip
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from polarized_vae.errors import InputError
from polarized_vae.syntax.tree import ROOT, Tree, read_tree

_FUNCTION_TAGS = re.compile(r"(?<=.)[-=|].*")


def read_treebank(path: Path) -> list[Tree]:
    """The trees in `path`, each under ROOT, without function tags and empty elements.

    Refuses a file that is unreadable or has no tree, and a broken tree, giving the line where it starts.
    """
    trees = []
    for line_number, brackets in _balanced_blocks(_read_lines(path)):
        try:
            trees.append(_simplified(read_tree(brackets)))
        except InputError as error:
            raise InputError(f"{path}, line {line_number}: {error}") from None
    if not trees:
        raise InputError(f"{path} holds no trees. Give a file of Penn brackets.")
    return trees


def _read_lines(path: Path) -> list[str]:
    opener = gzip.open if path.suffix == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:
            return list(file)
    except (OSError, EOFError, zlib.error, UnicodeDecodeError) as error:
        raise InputError(f"Cannot read {path} ({error}). Give a UTF-8 file of Penn brackets.") from None


def _balanced_blocks(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Runs of lines whose brackets close, each with the number of its first line."""
    start, depth = 0, 0
    for index, line in enumerate(lines):
        depth += line.count("(") - line.count(")")
        if depth <= 0 or index == len(lines) - 1:
            block = "".join(lines[start : index + 1])
            if block.strip():
                yield start + 1, block
            start, depth = index + 1, 0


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
