"""Agreement between raters, and the interval of a share."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from statistics import NormalDist, fmean
from typing import TypeVar

Category = TypeVar("Category", bound=Hashable)

_Z = NormalDist().inv_cdf(0.975)


def fleiss_kappa(items: Iterable[Counter[Category]]) -> float | None:
    """Each item counts its votes by category. Items weigh the same, however many raters each has had.

    An item with one vote shows no agreement and is passed over. None where kappa is undefined: no item has
    two votes, or all are in one category, so that chance alone would agree.
    """
    agreements = []
    shares: dict[Category, float] = defaultdict(float)
    for item in items:
        if (raters := item.total()) > 1:
            agreements.append(sum(votes * (votes - 1) for votes in item.values()) / (raters * (raters - 1)))
            for category, votes in (+item).items():
                shares[category] += votes / raters
    if len(shares) < 2:
        return None
    chance = sum((share / len(agreements)) ** 2 for share in shares.values())
    return (fmean(agreements) - chance) / (1 - chance)


def wilson_interval(wins: float, trials: int) -> tuple[float, float]:
    """At 95%. Unlike a bootstrap it keeps a width at 0 and 1. With split wins it errs on the wide side."""
    centre = wins + _Z**2 / 2
    reach = _Z * math.sqrt(wins * (trials - wins) / trials + _Z**2 / 4)
    return max(0.0, (centre - reach) / (trials + _Z**2)), min(1.0, (centre + reach) / (trials + _Z**2))
