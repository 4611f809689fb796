"""Score and time the bundled parser: python -m experiments.parser.score SNLI_FOLDER GUM_FOLDER"""

import argparse
import json
import time
from dataclasses import asdict
from pathlib import Path

import numpy as np
import torch
import zss

from experiments.parser.corpora import gum_trees, snli_trees
from polarized_vae.syntax.distance import Forest
from polarized_vae.syntax.parser import Parser
from polarized_vae.syntax.recut import recut
from polarized_vae.syntax.scoring import score_trees
from polarized_vae.syntax.tree import Tree


def accuracy(parser: Parser, gold: list[Tree]) -> dict:
    return asdict(score_trees(gold, parser.parse_words(tree.words() for tree in gold)))


def parsing_speed(parser: Parser, sentences: list[str]) -> dict:
    """From raw text to brackets. The rate by processor time holds on a busy machine too."""
    started, processor_started = time.perf_counter(), time.process_time()
    count = len([str(tree) for tree in parser.parse(sentences)])
    return {
        "sentences_per_second": round(count / (time.perf_counter() - started)),
        "sentences_per_core_second": round(count / (time.process_time() - processor_started)),
    }


def distance_speed(trees: list[Tree], pairs: int = 100_000, zss_pairs: int = 200) -> dict:
    left, right = np.random.default_rng(0).integers(len(trees), size=(2, pairs))
    forest = Forest(trees)
    forest.distances(left[:1], right[:1])  # compile
    started = time.perf_counter()
    ours = forest.distances(left, right)
    rate = pairs / (time.perf_counter() - started)
    started = time.perf_counter()
    theirs = [
        zss.simple_distance(trees[a], trees[b], lambda n: n.children, lambda n: n.label, str.__ne__)
        for a, b in zip(left[:zss_pairs], right[:zss_pairs], strict=True)
    ]
    zss_rate = zss_pairs / (time.perf_counter() - started)
    assert theirs == ours[:zss_pairs].tolist()
    return {"pairs_per_second": round(rate), "zss": round(zss_rate), "ratio": round(rate / zss_rate)}


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("snli", type=Path)
    options.add_argument("gum", type=Path)
    args = options.parse_args()
    parser, snli, gum = Parser.load(), snli_trees(args.snli, "test"), gum_trees(args.gum, "test")
    results = {
        "snli_test": accuracy(parser, list(snli.values())),
        "gum_test": accuracy(parser, gum),
        "gum_test_recut": accuracy(parser, [recut(tree) for tree in gum]),
        "threads": torch.get_num_threads(),
        "parsing": parsing_speed(parser, list(snli)),
        "distance": distance_speed(list(snli.values())),
    }
    print(json.dumps(results, indent=2))


if __name__ == "__main__":
    main()
