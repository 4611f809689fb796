"""How well the model follows an exemplar, on families that it never saw."""

import random
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from experiments.english_base.families import families
from polarized_vae import PolarizedVAE
from polarized_vae.evaluation.metrics.bleu import corpus_bleu
from polarized_vae.syntax.parser import parse_cached
from polarized_vae.syntax.tree import read_tree


class Case(NamedTuple):
    source: str
    exemplar: str
    reference: str


def fitting_cases(split: str) -> list[Case]:
    """Every rewrite is a reference. Its exemplar is the sentence of another family with the nearest tree."""
    wanted = [(source.text, rewrite.text) for source, *rewrites in families(split) for rewrite in rewrites]
    pool = [sentence.text for family in families("train") for sentence in family]
    ours, theirs = (
        [read_tree(tree).preorder_labels() for tree in parse_cached(texts)]
        for texts in ([reference for _, reference in wanted], pool)
    )
    nearest = cdist(ours, theirs, scorer=Levenshtein.distance, dtype=np.int16).argmin(1)
    return [
        Case(source, pool[at], reference) for (source, reference), at in zip(wanted, nearest, strict=True)
    ]


def random_exemplars(split: str) -> tuple[list[str], list[str]]:
    """Each family's source, and a sentence of any other family."""
    sources = [family[0].text for family in families(split)]
    pool = [sentence.text for family in families("train") for sentence in family]
    return sources, random.Random(0).sample(pool, len(sources))


def reference_bleu(model: PolarizedVAE, cases: list[Case], **options: Any) -> dict[str, Any]:
    sources, exemplars, references = map(list, zip(*cases, strict=True))
    outputs = model.transfer(sources, syntax=exemplars, **options)
    return {
        "pairs": len(cases),
        "model": corpus_bleu(outputs, references),
        "copy": corpus_bleu(sources, references),
        "unchanged": sum(map(str.__eq__, outputs, sources)) / len(cases),
    }
