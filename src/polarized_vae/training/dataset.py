"""A corpus made ready for training: split, read and mined."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from polarized_vae.config import Config
from polarized_vae.criteria import Relation, check_criteria, mine_for_dev, mine_for_training, values_of
from polarized_vae.criteria.mining.groups import group_ids
from polarized_vae.data import Corpus
from polarized_vae.model.inputs import Codec
from polarized_vae.model.media import medium_of, medium_type, require_medium
from polarized_vae.support.cache import fingerprint
from polarized_vae.support.errors import InputError

logger = logging.getLogger(__name__)

FEWEST_EXAMPLES = 4
HELD_OUT_SHARE = 0.05


@dataclass(frozen=True)
class Split:
    corpus: Corpus
    inputs: Any  # as the medium reads them
    relations: dict[str, Relation]  # by subspace

    def __len__(self) -> int:
        return len(self.corpus)


@dataclass(frozen=True)
class Dataset:
    codec: Codec
    train: Split
    dev: Split
    values: dict[str, np.ndarray] = field(default_factory=dict)  # by subspace: see `with_values`
    card: bytes | None = None  # None: the model writes its own
    held_out: dict[str, Any] | None = None  # where `dev` is in the training files, if it was taken from them

    def mined(self) -> list[np.ndarray]:
        return [relation.positives.indices for relation in self.train.relations.values()]

    def fingerprint(self) -> str:
        return fingerprint(self.train.corpus.examples, self.dev.corpus.examples, *self.mined())


def prepare(
    corpus: Corpus,
    dev: Corpus | None,
    excluded: Sequence[str],
    config: Config,
    inherited: Codec | None = None,
) -> Dataset:
    return with_relations(tokenized(corpus, dev, excluded, config, inherited), config)


def tokenized(
    corpus: Corpus,
    dev: Corpus | None,
    excluded: Sequence[str],
    config: Config,
    inherited: Codec | None = None,
) -> Dataset:
    """The two splits, not yet mined. Without `dev`, some of `corpus` is held out.

    `inherited` is the codec of a model that is to be fine-tuned.
    """
    logger.info("Read %s examples and %s pairs.", f"{len(corpus):,}", f"{len(corpus.pairs):,}")
    for part in filter(None, (corpus, dev)):
        require_medium(part, config, "Use that medium's recipe, or give other data")
    check_criteria(config.subspaces, corpus)
    if dev is not None:
        corpus = _leave_out(corpus, dev.examples, "are in the dev data")
    if excluded:
        corpus = _leave_out(corpus, excluded, "are excluded")
    if dev is None:
        dev = corpus.select(_held_out(corpus, config))
        corpus = _leave_out(corpus, dev.examples, "are held out as dev data, since none was given")
    _require(corpus, FEWEST_EXAMPLES, "training")
    _require(dev, 1, "dev")

    kind = medium_type(config)
    kind.check_data([corpus, dev], config)
    medium = medium_of(
        config, kind.fit(corpus, config) if inherited is None else kind.extend(inherited, corpus, config)
    )
    train, held_out = (Split(part, medium.read_corpus(part), {}) for part in (corpus, dev))
    logger.info("Training on %s examples: %s.", f"{len(train):,}", medium.describe())
    if inherited is None:
        medium.complete_codec(corpus, train.inputs)
    return Dataset(medium.codec, train, held_out)


def with_relations(dataset: Dataset, config: Config) -> Dataset:
    """Stops if a polarized subspace has nothing to learn from."""
    train = replace(dataset.train, relations=mine_for_training(config.subspaces, dataset.train.corpus))
    dev = replace(dataset.dev, relations=mine_for_dev(config.subspaces, dataset.dev.corpus))
    return replace(dataset, train=train, dev=dev)


def _leave_out(corpus: Corpus, others: Sequence[str], why: str) -> Corpus:
    kept = corpus.without(others)
    logger.info("Left out %s examples that %s.", f"{len(corpus) - len(kept):,}", why)
    return kept


def _held_out(corpus: Corpus, config: Config) -> np.ndarray:
    """Half are drawn as pairs, where there are any, so that a criterion made of pairs can be scored."""
    rng = np.random.default_rng(0)
    count = int(np.clip(HELD_OUT_SHARE * len(corpus), 1, config.training.dev_examples))
    pairs = rng.permutation(len(corpus.pairs))[: count // 4]
    singles = rng.permutation(len(corpus))[: count - 2 * len(pairs)]
    drawn = np.concatenate([corpus.pairs.left[pairs], corpus.pairs.right[pairs], singles])
    return _sparing_classes(drawn, corpus, config, rng)


def _sparing_classes(
    drawn: np.ndarray, corpus: Corpus, config: Config, rng: np.random.Generator
) -> np.ndarray:
    """`drawn`, with other examples in place of those whose class would have none left for training."""
    criteria = [own.criterion for own in config.subspaces.values()]
    columns = [values_of(own, corpus) or [] for own in criteria if own.startswith(("label:", "custom:"))]
    columns = [values for values in columns if any(isinstance(value, str) for value in values)]
    if not columns:
        return drawn
    # An example takes those that differ from it only in case or spacing out of training with it.
    groups = group_ids(map(corpus.plain_form, corpus.examples))
    needed = np.zeros(len(corpus), bool)  # by group
    others = rng.permutation(np.flatnonzero(~np.isin(groups, groups[drawn])))
    for values in columns:
        last = {values[index]: index for index in (*np.flatnonzero(np.isin(groups, groups[drawn])), *others)}
        needed[groups[[index for value, index in last.items() if value is not None]]] = True
    kept = drawn[~needed[groups[drawn]]]
    chosen = np.concatenate([kept, others[~needed[groups[others]]][: len(drawn) - len(kept)]])
    return chosen if len(chosen) else drawn  # no class has two examples, which mining refuses


def _require(corpus: Corpus, least: int, role: str) -> None:
    if len(corpus) < least:
        raise InputError(
            f"{len(corpus)} {role} examples are left, and {least} or more are needed. "
            "Give more data, and check that --dev and --exclude do not cover it."
        )
