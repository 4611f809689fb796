"""Precision and recall of `duplicates`, over pairs of rows: families of paraphrases, among look-alikes."""

import csv
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import torch
from sklearn.metrics import pair_confusion_matrix

from experiments.english_base.families import families
from experiments.jobs.baselines import minilm_vectors
from polarized_vae import PolarizedVAE
from polarized_vae.jobs.grouping import Groups
from polarized_vae.proximity import Gaussian, cosine

THRESHOLDS = [step / 200 for step in range(1, 31)]
# Unrelated rows are far apart here, and near in a user's table, so the best F1 would be too loose there.
RECALL = 0.9


class Mix(NamedTuple):
    texts: list[str]
    meanings: np.ndarray  # [rows] equal for the members of a family
    look_alikes: np.ndarray  # [pairs, 2] rows with the same words and another meaning


def measure(model: PolarizedVAE, data: Path) -> dict[str, Any]:
    dev, test = (_mix(data, split) for split in ("dev", "test"))
    encoders = {
        "ours": lambda texts: model.encode(texts, subspaces=["semantics"])["semantics"],
        "minilm": minilm_vectors,
    }
    systems = {}
    for name, encode in encoders.items():
        vectors = encode(dev.texts)
        curve = {threshold: _scores(dev, vectors, threshold) for threshold in THRESHOLDS}
        chosen = next((own for own in THRESHOLDS if curve[own]["recall"] >= RECALL), THRESHOLDS[-1])
        systems[name] = {
            "threshold": chosen,
            "dev": curve[chosen],
            "test": _scores(test, encode(test.texts), chosen),
        }
    return {
        "rows": len(test.texts),
        "look_alikes": len(test.look_alikes),
        "dev_recall": RECALL,
        "systems": systems,
    }


def _mix(data: Path, split: str) -> Mix:
    """A pair of look-alikes for each family, all in random order."""
    members = [[own.text for own in family] for family in families(split)]
    pairs = _look_alikes(data / f"paws/{split}.tsv.gz", len(members))
    groups = [[text] for pair in pairs for text in pair] + members
    rows = [(text, meaning) for meaning, own in enumerate(groups) for text in own]
    order = np.random.default_rng(0).permutation(len(rows))
    texts, meanings = zip(*(rows[at] for at in order), strict=True)
    return Mix(list(texts), np.array(meanings), order.argsort()[: 2 * len(pairs)].reshape(-1, 2))


def _look_alikes(file: Path, count: int) -> list[tuple[str, str]]:
    """PAWS has several pairs from one sentence, which may be paraphrases of each other. Only one is taken."""
    table = pd.read_csv(file, sep="\t", quoting=csv.QUOTE_NONE)
    pairs, taken = [], list[set[str]]()
    for row in table[table["label"] == 0].sample(frac=1, random_state=0).itertuples():
        words = set(row.sentence1.lower().split())
        if row.sentence1 != row.sentence2 and all(len(words & own) < len(words | own) / 2 for own in taken):
            pairs.append((row.sentence1, row.sentence2))
            taken.append(words)
        if len(pairs) == count:
            break
    return pairs


def _scores(mix: Mix, vectors: np.ndarray, threshold: float) -> dict[str, float]:
    matches = Groups(cosine, threshold).add(
        range(len(vectors)), mix.texts, Gaussian(means := torch.from_numpy(vectors), 0 * means)
    )
    groups = np.array([own.group for own in matches])
    (_, wrong), (missed, right) = pair_confusion_matrix(mix.meanings, groups) / 2
    merged = np.equal(*groups[mix.look_alikes.T])
    return {
        "precision": right / max(right + wrong, 1),
        "recall": right / (right + missed),
        "look_alikes_grouped": float(merged.mean()),
        "precision_without_look_alikes": right / max(right + wrong - merged.sum(), 1),
    }
