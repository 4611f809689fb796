"""Whether two criteria say much the same, in which case their subspaces cannot be separated (Appendix D)."""

from collections.abc import Iterator, Mapping
from itertools import combinations

import numpy as np

from polarized_vae.criteria.relation import Relation

_PROBES = 400
_STANDARD_ERRORS = 3
_LARGELY = 0.5


def agreement(first: Relation, second: Relation) -> float:
    """From 0, as for independent criteria, to 1: how well each one's positives serve as the other's.

    The lesser direction counts. That sentences with the same words share their sentiment does not make
    sentiment a matter of sharing words.
    """
    shares = []
    for giver, judge in ((first, second), (second, first)):
        theirs, own = _nearness(giver, judge), _nearness(judge, judge)
        shares.append(min(theirs / own, 1.0) if own else 0.0)
    return min(shares)


def agreement_warnings(relations: Mapping[str, Relation]) -> Iterator[str]:
    for first, second in combinations(relations, 2):
        if (share := agreement(relations[first], relations[second])) >= _LARGELY:
            yield (
                f"The criteria of {first} and {second} largely agree ({share:.2f}, where 0 is chance and 1 "
                "is the same criterion), so changing one will also change the other. Drop one of them, or "
                "add examples that are alike in one respect and not in the other."
            )


def _nearness(giver: Relation, judge: Relation) -> float:
    """Somers' D: by the judge, is an anchor nearer to its positive than to other anchors' positives?

    It is 0 unless it is well above what chance gives so few anchors.
    """
    rng = np.random.default_rng(0)
    anchors = rng.permutation(np.flatnonzero(giver.positives.counts))[:_PROBES]
    if not len(anchors):
        return 0.0
    positives = giver.positives.draw(anchors, rng)
    distances = judge.distance(anchors, positives).astype(np.float64)  # [anchors, anchors]
    farther = np.sign(distances - distances.diagonal()[:, None])
    counted = ~np.isnan(farther) & (anchors[:, None] != positives) & (positives[:, None] != positives)
    if not counted.any():
        return 0.0
    mean, spread = farther[counted].mean(), np.sqrt(np.square(farther[counted]).mean())
    return float(mean) if mean > _STANDARD_ERRORS * spread / np.sqrt(counted.any(1).sum()) else 0.0
