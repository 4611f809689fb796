"""The probability that an edit is right: grammatical, with the wanted values, and otherwise the same.

Each way of editing has a logistic regression on scores that name no attribute. They were fitted to
model-labelled edits of the reviews' dev rows: 1,626 in gaps, and 2,251 of whole sentences.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

LEAST_CONFIDENCE = 0.5
LEAST_CONFIDENCE_OF_OPINION = 0.3  # on dev, nine in ten edits between 0.1 and this were wrong

# A clause this strong surely holds an old value. Half an edit that leaves it is never shown by default.
_HELD, _HALF_DONE = 0.6, 2.3
_DRIFT = 4.0  # in log odds. Of two good edits, the one that keeps the user's other labels comes first


class Fit(NamedTuple):
    bias: float
    costs: dict[str, float]  # in log odds
    of_meaning: str  # the score whose cost the meaning weight scales
    leeway: float = 0.0  # in log odds, above those of having the wanted values

    def log_odds(self, scores: Mapping[str, float]) -> float:
        fitted = self.bias - sum(weight * scores[name] for name, weight in self.costs.items())
        fitted -= _HALF_DONE * (scores.get("strength_left", 0) > _HELD)
        most = self.leeway - np.log(np.expm1(max(scores["miss"], 1e-6)))
        return float(min(fitted, most))

    def merit(self, scores: Mapping[str, float], meaning_weight: float) -> float:
        """What edits are ranked by."""
        extra = (meaning_weight - 1) * self.costs[self.of_meaning] * scores[self.of_meaning]
        return self.log_odds(scores) - extra - _DRIFT * scores.get("drift", 0)


IN_GAPS = Fit(
    2.15,
    {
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
    },
    "words_changed",
)

OF_SENTENCE = Fit(
    3.67,
    {
        "miss": 0.15,
        "unrelated": 0.22,
        "surprise": 0.25,
        # By the tagger:
        "old_left": 1.83,  # the highest probability that a token of the edit marks the old value
        "old_trace": 0.18,  # its logarithm, which tells small ones apart
        "old_copied": 0.64,  # the same for the copied tokens, as the source has them
        "neutral_dropped": 0.3,  # the expected number of changed tokens that marked nothing
        "mixed_source": 0.86,  # the highest probability that a token of the source had the wanted value
    },
    "neutral_dropped",
    # The tagger knows the contrast better than the user's rows do. Of edits that pass the other scores, and
    # to which the subspace gives 2% to 5%, two in five were right.
    leeway=3.5,
)
