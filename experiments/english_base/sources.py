"""The real sentences that the generator rewrites for readers to label."""

import csv
import gzip
from pathlib import Path

from polarized_vae.syntax.treebank import read_treebank
from polarized_vae.syntax.words import join_words
from polarized_vae.text.pretrained.edits import words

_FEWEST_WORDS, _MOST_WORDS = 4, 40


def real_sentences(data: Path) -> list[str]:
    """Of the English Web Treebank, GUM and PAWS. Stored labels refer to them by their place in this list."""
    with (data / "everyday/patterns.csv").open(encoding="utf-8", newline="") as stream:
        web = [row["text"] for row in csv.DictReader(stream)]
    gum = [
        join_words(tree.words()).replace(" - ", "-") for tree in read_treebank(data / "gum/train.trees.gz")
    ]
    with gzip.open(data / "paws/dev.tsv.gz", "rt", encoding="utf-8") as stream:
        paws = [row["sentence1"] for row in csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE)]
    # PAWS repeats a sentence with its words in other orders, and has its own quotation marks.
    distinct = {frozenset(words(text)): text for text in paws if "``" not in text and "''" not in text}
    others = gum + [join_words(text.split()).replace(" -- ", "–") for text in distinct.values()]
    whole = (text for text in dict.fromkeys(others) if text.endswith((".", "?", "!")))
    return web + [text for text in whole if _FEWEST_WORDS <= len(text.split()) <= _MOST_WORDS]
