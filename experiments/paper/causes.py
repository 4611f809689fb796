"""Why `wo-bleu` and `hellinger` score 0: measures the causes, and scores the fixes on dev."""

import argparse
from pathlib import Path
from typing import Any

import numpy as np

from experiments.paper import rows
from experiments.results import write_result
from experiments.snli import Snli
from experiments.training import polarized_objective
from polarized_vae import Decoding, PolarizedVAE
from polarized_vae.config import Config, MiningConfig
from polarized_vae.criteria import IndexLists, mine
from polarized_vae.data import Corpus
from polarized_vae.evaluation import score_transfer
from polarized_vae.evaluation.metrics.guards import measure_guards
from polarized_vae.evaluation.metrics.latents import score_latents
from polarized_vae.evaluation.metrics.tree_distances import tree_distances
from polarized_vae.evaluation.probes.leak import leak_matrix
from polarized_vae.support.arithmetic import training_arithmetic
from polarized_vae.training.batches import Batches
from polarized_vae.training.step import Learner

FILE = Path(__file__).with_name("causes.json")
PAIRS = 1000
MEANS = rows.Row("paper-wo", {"subspaces.syntax": {"compare": "means", "weight": 100}})
PER_DIMENSION = rows.Row(
    "paper",
    {
        "subspaces.*.proximity": "mean_hellinger",
        "subspaces.semantics": {"margin": 0.3, "compare": "means", "negatives_from": "random"},
        "subspaces.syntax.margin": 0.1,
    },
    rows.OTHER_STEPS,
)
# Each is a row, and the step at which it is stopped.
ATTEMPTS = {
    "means_early": (MEANS, 750),
    "means": (MEANS, 1500),
    "wo": (rows.ROWS["wo"], rows.TABLE_1_STEPS),
    "wo-len": (rows.ROWS["wo-len"], rows.TABLE_1_STEPS),
    "per_dimension": (PER_DIMENSION, rows.OTHER_STEPS),
}


def mean_tree_distance(corpus: Corpus, positives: IndexLists) -> float:
    rng = np.random.default_rng(0)
    anchors = rng.permutation(np.flatnonzero(positives.counts))[:PAIRS]
    sides = ([corpus.examples[row] for row in side] for side in (anchors, positives.draw(anchors, rng)))
    return float(tree_distances(*sides).mean())


def random_partners(count: int) -> IndexLists:
    return IndexLists(np.arange(count + 1), np.random.default_rng(1).permutation(count))


def attempt(snli: Snli, config: Config, steps: int) -> dict[str, Any]:
    """Scores on dev, after the first `steps` of the run."""
    dataset = snli.dataset(config)
    objective = polarized_objective(dataset, config)
    learner, batches = Learner(objective, config.training), Batches(dataset.train, config)
    with training_arithmetic():
        for step in range(steps):
            learner.learn(batches[step], step, step / config.training.max_steps)
    model, pairs = PolarizedVAE(config, dataset.codec, objective.network), snli.transfer_pairs("dev")
    texts, exemplars = pairs.texts[:PAIRS], pairs.exemplars[:PAIRS]
    outputs = model.transfer(texts, syntax=exemplars, decoding=Decoding(protect=False))
    return {
        "steps": steps,
        "transfer": score_transfer(texts, exemplars, outputs),
        "guards": measure_guards(texts, exemplars, outputs, pretrained=False).summary()["outputs"],
        "latents": score_latents(model, texts),
        "leak": leak_matrix(model, snli.corpus("dev"), {}),
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m experiments.paper.causes", description=__doc__)
    parser.add_argument("snli", type=Path, help="the folder of SNLI")
    snli = Snli(parser.parse_args().snli)
    corpus = snli.dataset(MEANS.config(None, 0)).train.corpus
    mining = {
        "overlap": MiningConfig(),
        "keywords": MEANS.config(None, 0).subspaces["semantics"].mining,
        "entailment": MiningConfig(),
    }
    positives = {name: mine(name, corpus, settings).positives for name, settings in mining.items()}
    positives["random"] = random_partners(len(corpus))
    found = {"tree_distance": {name: mean_tree_distance(corpus, own) for name, own in positives.items()}}
    found |= {name: attempt(snli, row.config(None, 0), steps) for name, (row, steps) in ATTEMPTS.items()}
    write_result(FILE, found)


if __name__ == "__main__":
    main()
