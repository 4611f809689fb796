"""The rounds of the search. Each tries other ways to decode the sentences that still need a rewrite.

More rounds, and ones that force new words, raise the confidences of a few paraphrases on dev but not the
share that readers pass: they mostly find what the check misses.
"""

from collections.abc import Sequence
from typing import NamedTuple

from polarized_vae.text.pretrained.proposals import Attempt

_MANY = 6  # rewrites of one sentence. Greedy decoding seldom finds so many


class Plan(NamedTuple):
    """An attempt, for any sentence."""

    form: str | int  # by name, or by its rank among those to try for the sentence
    copy_cost: float = 0.0  # it makes the generator show the edits that it would make next
    jitter: int = 0
    replaced: int | None = None


class Round(NamedTuple):
    plans: tuple[Plan, ...]
    safe: float  # a sentence with enough rewrites of this confidence takes no part
    beam: int = 1  # every output of the beam is a proposal

    def attempts(self, ranked: Sequence[str]) -> list[Attempt]:
        return [
            Attempt(form if isinstance(form, str) else ranked[form], cost, None, jitter, replaced)
            for form, cost, jitter, replaced in self.plans
        ]


# Rank 0 rewords, and the others are the forms that suit the sentence.
_PARAPHRASE = (
    Round((Plan(0, 1.2), Plan(1)), 0.92),
    Round((Plan(0, 0.5), Plan(0, 2.2), Plan(2)), 0.9),
    Round((Plan(0, 1, 1), Plan(0, 1.8, 2), Plan(1, 0.3, 3), Plan(3), Plan(4)), 0.86),
    Round((Plan(0, 0.6, 4), Plan(0, 1.4, 5), Plan(0, 3), Plan(2, 0.3, 6), Plan(5)), 0.84),
    Round((Plan(0, 1, 7), Plan(0, 2, 8), Plan(1, 0.8, 9), Plan(3, 0.3, 10), Plan(6)), 0.84),
)
_MANY_PARAPHRASES = (
    Round((Plan(0, 1.5), Plan(0, 3), Plan(1), Plan("recast", 1), Plan("shorter", 1)), 0.9, beam=4),
    Round(tuple(Plan(0, replaced=rank) for rank in range(4)), 0.9, beam=4),
    Round((Plan("passive", 1), Plan("recast", 2.5), Plan("shorter", 2.5), Plan("longer", 1.5)), 0.8, beam=4),
)
# Rank 0 is the form that was asked for.
_CONSTRUCTION = (Round((Plan(0),), 0.9, beam=4), Round((Plan(0, 1),), 0.85, beam=4))
_OTHER_WAYS = (Plan("recast"), Plan("reworded"), Plan(0, 2))
# On dev, a wider beam, a cleft or an existential gave more wrong longer rewrites than right ones.
_BY_LENGTH = {
    "shorter": (
        Round((Plan(0),), 0.9, beam=6),
        Round((*_OTHER_WAYS, Plan("active")), 0.88, beam=4),
        Round((Plan(0),), 0.85, beam=16),
    ),
    "longer": (Round((Plan(0),), 0.9, beam=6), Round((*_OTHER_WAYS, Plan("passive")), 0.85, beam=4)),
}


def rounds_for(form: str | None, count: int) -> tuple[Round, ...]:
    if form:
        return _BY_LENGTH.get(form, _CONSTRUCTION)
    return _MANY_PARAPHRASES if count >= _MANY else _PARAPHRASE
