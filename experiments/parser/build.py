"""Rebuild the bundled parser: python -m experiments.parser.build SNLI_FOLDER GUM_FOLDER OUT_FOLDER"""

import argparse
import json
import random
import time
from pathlib import Path

import torch

from experiments.parser.corpora import gum_trees, snli_trees
from polarized_vae.syntax.folder import claim_folder
from polarized_vae.syntax.recut import as_typed
from polarized_vae.syntax.training import train_parser
from polarized_vae.syntax.tree import Tree

HELD_OUT = 1000


def letters(tree: Tree) -> str:
    """What two copies of a sentence share, whatever their case, punctuation and tokenizer."""
    return "".join(filter(str.isalnum, "".join(map(as_typed, tree.words())).casefold()))


def without(trees: list[Tree], others: list[Tree]) -> list[Tree]:
    banned = set(map(letters, others))
    return [tree for tree in trees if letters(tree) not in banned]


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    for name in ("snli", "gum", "out"):
        options.add_argument(name, type=Path)
    options.add_argument("--epochs", type=int, default=14)
    options.add_argument("--seed", type=int, default=0)
    options.add_argument("--overwrite", action="store_true")
    args = options.parse_args()
    claim_folder(args.out, args.overwrite)

    test = [*snli_trees(args.snli, "test").values(), *gum_trees(args.gum, "test")]
    everything = list((snli_trees(args.snli, "train") | snli_trees(args.snli, "dev")).values())
    snli = without(everything, test)
    dev = random.Random(args.seed).sample(snli, HELD_OUT)
    snli_train, gum_train = without(snli, dev), without(gum_trees(args.gum, "train"), test)
    started = time.monotonic()
    parser = train_parser(snli_train + gum_train, dev, epochs=args.epochs, seed=args.seed)
    parser.save(args.out, args.overwrite)
    record = {
        "epochs": args.epochs,
        "seed": args.seed,
        "threads": torch.get_num_threads(),
        "minutes": round((time.monotonic() - started) / 60, 1),
        "snli_trees": len(snli_train),
        "snli_trees_dropped_as_in_test": len(everything) - len(snli),
        "snli_trees_held_out": len(dev),
        "gum_trees": len(gum_train),
    }
    print(json.dumps(record, indent=2))


if __name__ == "__main__":
    main()
