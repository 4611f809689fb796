"""The leak matrix: how well each subspace predicts each criterion, its own and the others'."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from polarized_vae.config import MiningConfig
from polarized_vae.criteria import NothingMined, mine
from polarized_vae.data import Corpus
from polarized_vae.errors import InputError
from polarized_vae.evaluation.probe import CodePairs, linear_r2, pair_auc
from polarized_vae.evaluation.scorable import Scorable, posterior_means
from polarized_vae.evaluation.unavailable import Unavailable, leaving_out
from polarized_vae.text.words import split_words

_ALWAYS_PROBED = ("length", "tree", "overlap")
_DRAWS_PER_ANCHOR = 3
_FEWEST_ANCHORS = 20  # in each half; an AUC on fewer is noise


class _Triples(NamedTuple):
    anchors: np.ndarray
    positives: np.ndarray
    negatives: np.ndarray

    def pairs(self, codes: np.ndarray) -> CodePairs:
        # Each anchor is in one alike and one unlike pair, so the anchor alone gives nothing away.
        others = np.concatenate([self.positives, self.negatives])
        return CodePairs(
            codes[np.tile(self.anchors, 2)], codes[others], np.arange(len(others)) < len(self.anchors)
        )


def leak_matrix(
    model: Scorable,
    corpus: Corpus,
    criteria: Mapping[str, MiningConfig],
    seed: int = 0,
    *,
    max_examples: int = 4000,
) -> dict[str, Any]:
    """`auc[criterion][subspace]` and `length_r2[subspace]`, from probes scored on half of `examples`.

    Probes `criteria`, and with default mining `length`, `tree`, `overlap` and, where the corpus has pairs,
    `entailment`. One that cannot be mined is in `left_out`. Raises `Unavailable` if the corpus is too small.
    """
    if len(corpus) < 2 * _FEWEST_ANCHORS:
        raise Unavailable(
            f"Probes need {2 * _FEWEST_ANCHORS} distinct sentences or more, and there are {len(corpus)}. "
            "Give a larger held-out corpus with --data."
        )
    sample = corpus.select(_shuffled_by_group(corpus, np.random.default_rng(seed))[:max_examples])
    held_out = np.arange(len(sample)) >= len(sample) // 2
    codes = posterior_means(model.posteriors(sample.examples))

    usual = (["entailment"] if len(corpus.pairs) else []) + list(_ALWAYS_PROBED)
    auc: dict[str, dict[str, float]] = {}
    left_out: dict[str, str] = {}
    for criterion, mining in {**dict.fromkeys(usual, MiningConfig()), **criteria}.items():
        if criterion in ("none", "meaning"):  # the latter is one of the usual ones
            continue
        with leaving_out(f"the probe for {criterion}", left_out):
            fitting, testing = (
                _draw_triples(criterion, mining, sample, np.flatnonzero(half), seed)
                for half in (~held_out, held_out)
            )
            auc[criterion] = {name: pair_auc(fitting.pairs(z), testing.pairs(z)) for name, z in codes.items()}

    lengths = np.array([len(split_words(sentence)) for sentence in sample.examples])
    length_r2 = {name: linear_r2(z, lengths, held_out) for name, z in codes.items()}
    return {"auc": auc, "length_r2": length_r2, "examples": len(sample), "left_out": left_out}


def _shuffled_by_group(corpus: Corpus, rng: np.random.Generator) -> np.ndarray:
    """A random order in which paired examples are adjacent, so that cutting it breaks few pairs."""
    links = coo_array(
        (np.ones(len(corpus.pairs)), (corpus.pairs.left, corpus.pairs.right)), (len(corpus),) * 2
    )
    count, groups = connected_components(links, directed=False)
    return np.argsort(rng.permutation(count)[groups], kind="stable")


def _draw_triples(
    criterion: str, mining: MiningConfig, corpus: Corpus, half: np.ndarray, seed: int
) -> _Triples:
    """Triples mined within the examples at `half`, as indices into `corpus`."""
    mend = "With --data, give a held-out corpus like the training data."
    try:
        relation = mine(criterion, corpus.select(half), mining)
    except NothingMined as error:  # its own advice is about training
        raise Unavailable(f"It finds no alike or no unlike pairs in these sentences. {mend}") from error
    except InputError as error:  # such as a parser that the model was trained with and that has moved
        raise Unavailable(str(error)) from error
    rng = np.random.default_rng(seed)
    with_positives = np.flatnonzero(relation.positives.counts)
    anchors = np.repeat(with_positives, _DRAWS_PER_ANCHOR)
    positives = relation.positives.draw(anchors, rng)
    negatives = relation.draw_negatives(with_positives, _DRAWS_PER_ANCHOR, rng).ravel()
    whole = negatives >= 0
    if (usable := len(np.unique(anchors[whole]))) < _FEWEST_ANCHORS:
        raise Unavailable(f"Only {usable} of {len(half):,} sentences have a positive and a negative. {mend}")
    return _Triples(half[anchors[whole]], half[positives[whole]], half[negatives[whole]])
