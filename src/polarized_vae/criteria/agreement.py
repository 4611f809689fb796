"""Whether two criteria say much the same, in which case their subspaces cannot be separated (Appendix D)."""

from collections.abc import Iterator, Mapping
from itertools import combinations

import numpy as np

from polarized_vae.criteria.mining.relation import Relation

_PROBES = 200  # anchors from each criterion
_LARGELY = 0.55  # on SNLI, tree reaches 0.77 with length, and 0.45 with overlap, which it can be told from


def agreement(first: Relation, second: Relation) -> float:
    """Spearman's correlation between the two criteria's distances: 0 if they are independent, 1 at most.

    It is taken over some anchors against all their positives. Those pairs are nearly all random, but they
    include enough alike ones to compare criteria made of listed pairs, which random pairs would never hit.
    """
    rng, rows, columns = np.random.default_rng(0), [], []
    for relation in (first, second):
        rows.append(rng.permutation(np.flatnonzero(relation.positives.counts))[:_PROBES])
        columns.append(relation.positives.draw(rows[-1], rng))
    if not all(map(len, rows)):
        return 0.0
    anchors, others = np.concatenate(rows), np.concatenate(columns)
    distances = np.array([relation.distance(anchors, others) for relation in (first, second)], np.float64)
    judged = distances[:, (anchors[:, None] != others) & ~np.isnan(distances).any(0)]
    if not judged.size or not np.ptp(judged, axis=1).all():
        return 0.0
    return float(np.corrcoef(list(map(_ranks, judged)))[0, 1])


def agreement_warnings(relations: Mapping[str, Relation]) -> Iterator[str]:
    for first, second in combinations(relations, 2):
        if (share := agreement(relations[first], relations[second])) >= _LARGELY:
            yield (
                f"The criteria of {first} and {second} largely agree ({share:.2f}, where 0 is chance and 1 "
                "is the same criterion), so changing one will also change the other. Drop one of them, or "
                "add examples that are alike in one respect and not in the other."
            )


def _ranks(values: np.ndarray) -> np.ndarray:
    """Ties share their mean rank. SciPy's takes most of a second to import."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (counts.cumsum() - counts / 2)[places]
