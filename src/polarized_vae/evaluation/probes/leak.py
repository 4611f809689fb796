"""The leak matrix: how well each subspace predicts each criterion, its own and the others'."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from polarized_vae.config import MiningConfig
from polarized_vae.criteria import NothingMined, mine
from polarized_vae.data import Corpus
from polarized_vae.evaluation.probes.probe import CodePairs, linear_r2, pair_auc
from polarized_vae.evaluation.probes.readout import grade_correlations, read_out_values
from polarized_vae.evaluation.scorable import Scorable, inputs_of, posterior_means
from polarized_vae.evaluation.unavailable import Unavailable, leaving_out
from polarized_vae.support.errors import InputError, MissingSource
from polarized_vae.syntax.words import split_words
from polarized_vae.text.language import is_english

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
    """`auc[criterion][subspace]`, from probes that are fitted to half of `examples` and scored on the rest.

    Probes `criteria` and, for text, the usual ones. One that cannot be mined is in `left_out`. Labels also
    get `accuracy`, numbers `r2`, graded pairs `spearman`, and text `length_r2[subspace]`. Raises
    `Unavailable` if the corpus is too small.
    """
    if len(corpus) < 2 * _FEWEST_ANCHORS:
        raise Unavailable(
            f"Probes need {2 * _FEWEST_ANCHORS} distinct examples or more, and there are {len(corpus)}. "
            "Give a larger held-out corpus with --data."
        )
    sample = corpus.select(_shuffled_by_group(corpus, np.random.default_rng(seed))[:max_examples])
    held_out = np.arange(len(sample)) >= len(sample) // 2
    codes = posterior_means(model.posteriors(inputs_of(sample)))

    auc: dict[str, dict[str, float]] = {}
    left_out: dict[str, str] = {}
    for criterion, mining in {**dict.fromkeys(_usual_criteria(sample), MiningConfig()), **criteria}.items():
        if criterion in ("none", "meaning"):  # the latter is one of the usual ones
            continue
        with leaving_out(f"the probe for {criterion}", left_out):
            fitting, testing = (
                _draw_triples(criterion, mining, sample, np.flatnonzero(half), seed)
                for half in (~held_out, held_out)
            )
            auc[criterion] = {name: pair_auc(fitting.pairs(z), testing.pairs(z)) for name, z in codes.items()}

    leak = {"auc": auc, **read_out_values(criteria, sample, codes, held_out)}
    leak["spearman"] = grade_correlations(model, corpus, criteria, seed)
    if corpus.medium == "text":
        lengths = np.array([len(split_words(sentence)) for sentence in sample.examples])
        leak["length_r2"] = {name: linear_r2(z, lengths, held_out) for name, z in codes.items()}
    return leak | {"examples": len(sample), "left_out": left_out}


def _usual_criteria(corpus: Corpus) -> list[str]:
    if corpus.medium != "text":
        return []
    entailed, parsed = (corpus.pairs.labels == "entailment").any(), "tree" in corpus.columns
    return [
        *["entailment"] * bool(entailed),
        "length",
        *["tree"] * (parsed or is_english(corpus.examples)),
        "overlap",
    ]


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
    hint = "With --data, give a held-out corpus like the training data."
    try:
        relation = mine(criterion, corpus.select(half), mining)
    except NothingMined as error:  # its own advice is about training
        raise Unavailable(f"It finds no alike or no unlike pairs in these examples. {hint}") from error
    except MissingSource as error:
        raise Unavailable(str(error) if criterion.startswith("custom:") else f"{error} {hint}") from error
    except InputError as error:  # such as a parser that the model was trained with and that has moved
        raise Unavailable(str(error)) from error
    rng = np.random.default_rng(seed)
    with_positives = np.flatnonzero(relation.positives.counts)
    anchors = np.repeat(with_positives, _DRAWS_PER_ANCHOR)
    positives = relation.positives.draw(anchors, rng)
    negatives = relation.draw_negatives(with_positives, _DRAWS_PER_ANCHOR, rng).ravel()
    whole = negatives >= 0
    if (usable := len(np.unique(anchors[whole]))) < _FEWEST_ANCHORS:
        raise Unavailable(f"Only {usable} of {len(half):,} examples have a positive and a negative. {hint}")
    return _Triples(half[anchors[whole]], half[positives[whole]], half[negatives[whole]])
