"""The trees of SNLI and GUM, in their makers' formats."""

import gzip
import json
from pathlib import Path

from polarized_vae.syntax.tree import Tree, read_tree
from polarized_vae.syntax.treebank import read_treebank


def snli_trees(folder: Path, split: str) -> dict[str, Tree]:
    """Each distinct sentence that has a parse, with that parse."""
    brackets = {}
    with gzip.open(folder / f"snli_1.0_{split}.jsonl.gz", "rt", encoding="utf-8") as file:
        for row in map(json.loads, file):
            for side in ("sentence1", "sentence2"):
                if row.get(f"{side}_parse"):
                    brackets[row[side]] = row[f"{side}_parse"]
    return {sentence: read_tree(parse) for sentence, parse in brackets.items()}


def gum_trees(folder: Path, split: str) -> list[Tree]:
    return read_treebank(folder / f"{split}.trees.gz")
