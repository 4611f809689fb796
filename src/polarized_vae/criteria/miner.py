"""From a criterion's name to its relation on a corpus."""

import unicodedata
from dataclasses import replace

import numpy as np
import regex

from polarized_vae.config import MiningConfig
from polarized_vae.criteria.base.criterion import Criterion
from polarized_vae.criteria.mining.groups import group_ids
from polarized_vae.criteria.mining.index_lists import IndexLists
from polarized_vae.criteria.mining.relation import Relation
from polarized_vae.criteria.names import criterion_named
from polarized_vae.data import Corpus
from polarized_vae.support.cache import Arrays, cached, fingerprint
from polarized_vae.support.errors import InputError

_VERSION = 1  # of the code that all criteria share
_NEGATIVE_PROBES = 256
_PUNCTUATION_AND_SPACE = regex.compile(r"[\p{P}\s]+")


class NothingMined(InputError):
    """A criterion found no positives, or no negatives, in a corpus."""


def mine(criterion: str, corpus: Corpus, settings: MiningConfig) -> Relation:
    """The positives and negatives of `criterion`, written NAME or NAME:ARG. Cached by content.

    Raises NothingMined if there are no positives or no negatives at all, and InputError for an unknown
    name or thresholds in the wrong order.
    """
    miner = criterion_named(criterion, corpus, settings)
    criterion = miner.usage if criterion == "meaning" else criterion
    if not len(corpus):
        raise NothingMined(f"Criterion '{criterion}' has no examples to mine. Add data, or exclude less.")
    miner.check()

    def search() -> Arrays:
        variants = group_ids(map(_bare if corpus.medium == "text" else str, corpus.examples))
        no_hard_negatives = IndexLists.empty(len(corpus)).to_arrays("hard_negatives")
        return {"variants": variants, **no_hard_negatives, **miner.search(variants, np.random.default_rng(0))}

    # The parser's path is left out: the trees that it gives are content.
    options = settings.model_dump(mode="json", exclude={"parser"})
    key = fingerprint(criterion, _VERSION, miner.version, options, corpus.examples, *miner.content())
    found = cached("mining", key, search)
    relation = Relation(
        IndexLists.from_arrays(found, "positives"),
        IndexLists.from_arrays(found, "hard_negatives"),
        found["variants"],
        miner.apart(found),
        miner.distance(found),
        miner.grades(found),
        miner.negatives_are_scarce(),
    )
    _require_triplets(criterion, miner, relation)
    return replace(relation, remarks=tuple(miner.remarks(found)), cautions=tuple(miner.cautions(found)))


def _bare(text: str) -> str:
    return _PUNCTUATION_AND_SPACE.sub("", unicodedata.normalize("NFC", text).casefold())


def _require_triplets(name: str, miner: Criterion, relation: Relation) -> None:
    anchors = np.flatnonzero(relation.positives.counts)
    if not len(anchors):
        if reason := miner.why_no_positives():
            raise NothingMined(f"Criterion '{name}' found no positives: {reason}")
        return
    rng = np.random.default_rng(0)
    probes = rng.permutation(anchors)[:_NEGATIVE_PROBES]
    if not len(relation.hard_negatives.indices) and (relation.draw_negatives(probes, 1, rng) < 0).all():
        raise NothingMined(f"Criterion '{name}' found no negatives: {miner.why_no_negatives()}")
