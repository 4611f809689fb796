"""The probability that an edit is right: grammatical, with the wanted values, and otherwise the same.

It is a logistic regression on scores that name no attribute, fitted to 1,626 model-labelled edits of the
reviews' dev rows.
"""

from collections.abc import Mapping

import numpy as np

LEAST_CONFIDENCE = 0.5

_BIAS = 2.15
COSTS = {  # in log odds
    "miss": 0.47,  # of the wanted values by the subspaces, in nats
    # Of the worst edited clause:
    "unmoved": 1.33,  # how far its margin falls short of a full move
    "unrelated": 0.31,  # see `Entailment.unrelated`
    "misfit": 0.13,  # see `misfits`
    "surprise": 0.18,  # the infiller's, in nats
    # Of the sentence:
    "words_changed": 0.91,  # beyond one for each edited clause
    "clauses_left": 0.43,
    "strength_left": 1.65,  # of the strongest of those
    "negates": 0.48,
    "repeats": 0.67,
}
# A clause this strong surely holds an old value. Half an edit that leaves it is never shown by default.
_HELD, _HALF_DONE = 0.6, 2.3


def log_odds(scores: Mapping[str, float], meaning_weight: float = 1.0) -> float:
    """No higher than those of having the wanted values. `meaning_weight` scales the cost of changed words."""
    fitted = _BIAS - sum(weight * scores[name] for name, weight in COSTS.items())
    fitted -= _HALF_DONE * (scores["strength_left"] > _HELD)
    most = -np.log(np.expm1(max(scores["miss"], 1e-6)))
    return float(min(fitted, most) - (meaning_weight - 1) * COSTS["words_changed"] * scores["words_changed"])
