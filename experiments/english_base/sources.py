"""The sentences that the generator rewrites for practice."""

import csv
import gzip
import random
from collections.abc import Iterable, Sequence
from pathlib import Path

from experiments.english_base.families import families
from experiments.english_base.labels import training_labels
from polarized_vae.syntax.treebank import read_treebank
from polarized_vae.syntax.words import join_words
from polarized_vae.text.pretrained.edits import words
from polarized_vae.text.spans import Protected

_FEWEST_WORDS, _MOST_WORDS = 4, 40
_FAMILY_SENTENCES = 16_000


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
    return web + _of_usual_length(text for text in others if text.endswith((".", "?", "!")))


def practice_sentences(real: Sequence[str], rounds: str, seed: int) -> list[str]:
    """The real ones, the labelled ones and a draw from the training families, as the model reads them."""
    written = [sentence.text for family in families("train") for sentence in family]
    labelled = [label.source for label in training_labels(real, rounds)]
    chosen = [*real, *labelled, *random.Random(seed).sample(written, _FAMILY_SENTENCES)]
    return [text for text in _of_usual_length(chosen) if Protected(text).masked == text]


def _of_usual_length(texts: Iterable[str]) -> list[str]:
    return [text for text in dict.fromkeys(texts) if _FEWEST_WORDS <= len(text.split()) <= _MOST_WORDS]
