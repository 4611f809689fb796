"""Why `wo` and `hellinger` score 0: measures the causes, and tries a fix for each on dev."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from experiments.paper import rows
from experiments.paper.keywords import with_keyword_positives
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
from polarized_vae.proximity import Gaussian, Proximity
from polarized_vae.proximity.hellinger import hellinger
from polarized_vae.support.arithmetic import training_arithmetic
from polarized_vae.training.batches import Batches
from polarized_vae.training.dataset import Dataset
from polarized_vae.training.step import Learner

FILE = Path(__file__).with_name("causes.json")
PAIRS = 1000
KEYWORDS = rows.Row("paper-wo", steps=1000)
PER_DIMENSION = rows.Row(
    "paper",
    {
        "subspaces.semantics": {"margin": 0.3, "compare": "means", "negatives_from": "random"},
        "subspaces.syntax.margin": 0.1,
    },
    rows.OTHER_STEPS,
)


def per_dimension_hellinger(p: Gaussian, q: Gaussian) -> Tensor:
    """The mean of each dimension's own distance, which does not near 1 as the dimensions add up."""
    return hellinger(p.at((..., None)), q.at((..., None))).mean(-1)


def mean_tree_distance(corpus: Corpus, positives: IndexLists) -> float:
    rng = np.random.default_rng(0)
    anchors = rng.permutation(np.flatnonzero(positives.counts))[:PAIRS]
    sides = ([corpus.examples[row] for row in side] for side in (anchors, positives.draw(anchors, rng)))
    return float(tree_distances(*sides).mean())


def random_partners(count: int) -> IndexLists:
    return IndexLists(np.arange(count + 1), np.random.default_rng(1).permutation(count))


def attempt(snli: Snli, dataset: Dataset, config: Config, proximity: Proximity | None) -> dict[str, Any]:
    """Scores on dev, after the last step."""
    steps, objective = config.training.max_steps, polarized_objective(dataset, config)
    for subspace in objective.network.by_name.values():
        subspace.proximity = proximity or subspace.proximity
    learner, batches = Learner(objective, config.training), Batches(dataset.train, config)
    with training_arithmetic():
        for step in range(steps):
            learner.learn(batches[step], step, step / steps)
    model, pairs = PolarizedVAE(config, dataset.codec, objective.network), snli.transfer_pairs("dev")
    texts, exemplars = pairs.texts[:PAIRS], pairs.exemplars[:PAIRS]
    outputs = model.transfer(texts, syntax=exemplars, decoding=Decoding(protect=False))
    semantics = model.posteriors(texts)["semantics"]
    unrelated = hellinger(semantics, semantics.at(torch.arange(len(texts)).roll(1)))
    return {
        "steps": steps,
        "transfer": score_transfer(texts, exemplars, outputs),
        "guards": measure_guards(texts, exemplars, outputs, pretrained=False).summary()["outputs"],
        "latents": score_latents(model, texts),
        "leak": leak_matrix(model, snli.corpus("dev"), {}),
        "saturated": float((unrelated > 0.99).float().mean()),
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m experiments.paper.causes", description=__doc__)
    parser.add_argument("snli", type=Path, help="the folder of SNLI")
    snli = Snli(parser.parse_args().snli)
    wo, cosine = (row.config(None, 0) for row in (KEYWORDS, PER_DIMENSION))
    dataset = snli.dataset(wo)
    corpus, relations = dataset.train.corpus, dataset.train.relations
    keywords = with_keyword_positives(relations["semantics"], corpus)
    positives = {
        "overlap": relations["semantics"].positives,
        "keywords": keywords.positives,
        "entailment": mine("entailment", corpus, MiningConfig()).positives,
        "random": random_partners(len(corpus)),
    }
    dataset = replace(dataset, train=replace(dataset.train, relations=relations | {"semantics": keywords}))
    found = {
        "tree_distance": {name: mean_tree_distance(corpus, own) for name, own in positives.items()},
        "keywords": attempt(snli, dataset, wo, None),
        "per_dimension": attempt(snli, snli.dataset(cosine), cosine, per_dimension_hellinger),
    }
    write_result(FILE, found)


if __name__ == "__main__":
    main()
