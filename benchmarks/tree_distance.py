"""Our tree edit distance against zss, on random pairs of SNLI's trees."""

from typing import Any

import numpy as np
import zss

from benchmarks.timing import side_by_side
from experiments.snli import Snli
from polarized_vae.syntax.distance import Forest
from polarized_vae.syntax.tree import read_tree

PAIRS, REPEATS = 200, 200


def against_zss(snli: Snli) -> dict[str, Any]:
    """Both get the same pairs, already read. Ours does them many times over, to take long enough to time."""
    brackets = np.random.default_rng(0).choice(snli.corpus("dev").columns["tree"], 2 * PAIRS).tolist()
    trees = list(map(read_tree, brackets))
    forest, left = Forest(trees), np.tile(np.arange(PAIRS), REPEATS)
    found = {}

    def ours() -> None:
        found["ours"] = forest.distances(left, left + PAIRS)[:PAIRS]

    def theirs() -> None:
        found["zss"] = [
            zss.simple_distance(a, b, lambda tree: list(tree.children), lambda tree: tree.label, str.__ne__)
            for a, b in zip(trees[:PAIRS], trees[PAIRS:], strict=True)
        ]

    ours()
    times = side_by_side({"ours": ours, "zss": theirs}, rounds=3)
    rates = {"ours": PAIRS * REPEATS / times["ours"], "zss": PAIRS / times["zss"]}
    return {
        "pairs_per_second": rates,
        "ratio": rates["ours"] / rates["zss"],
        "equal": np.array_equal(*found.values()),
    }
