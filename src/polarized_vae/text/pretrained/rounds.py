"""The rounds of the search. Each tries other ways to decode the sentences that still need a rewrite.

More rounds, and ones that force new words, raise the confidences on dev but not the share that readers pass:
they mostly find what the check misses.
"""

from collections.abc import Sequence
from typing import NamedTuple

from polarized_vae.text.pretrained.check import Verdict
from polarized_vae.text.pretrained.decoder import PretrainedDecoder
from polarized_vae.text.pretrained.edits import LEAST_CHANGE, share_changed
from polarized_vae.text.pretrained.forms import LENGTHS
from polarized_vae.text.pretrained.proposals import Attempt, Proposal, assembled, propose

_LEAST_COST = 0.02  # nats. Without it, the smallest edit would always be the one to build on


class Checked(NamedTuple):
    proposal: Proposal
    verdict: Verdict


class Progress(NamedTuple):
    """Of one sentence's search."""

    text: str
    forms: Sequence[str]  # those to try, by rank
    checked: Sequence[Checked]


class Plan(NamedTuple):
    """An attempt, for any sentence."""

    rank: int  # of the form, among those to try for the sentence
    copy_cost: float = 0.0  # it makes the generator show the edits that it would make next
    jitter: int = 0


class Round(NamedTuple):
    plans: tuple[Plan, ...]
    safe: float  # a sentence with enough rewrites of this confidence takes no part
    chained: bool = False  # whether it rewrites the best rewrite so far, in place of the source


# Rank 0 rewords, and the others are the forms that suit the sentence.
_PARAPHRASE = (
    Round((Plan(0, 1.2), Plan(1)), 0.92),
    Round((Plan(0, 0.5), Plan(0, 2.2), Plan(2)), 0.9),
    Round((Plan(0, 1, 1), Plan(0, 1.8, 2), Plan(1, 0.3, 3), Plan(3), Plan(4)), 0.86),
    Round((Plan(0, 0.6, 4), Plan(0, 1.4, 5), Plan(0, 3), Plan(2, 0.3, 6), Plan(5)), 0.84),
    Round((Plan(0, 1, 7), Plan(0, 2, 8), Plan(1, 0.8, 9), Plan(3, 0.3, 10), Plan(6)), 0.84),
)
# Rank 0 is the form that was asked for.
_CONSTRUCTION = (
    Round((Plan(0), Plan(0, 1)), 0.92),
    Round((Plan(0, -1), Plan(0, 2), Plan(0, 0, 1), Plan(0, 0.5, 2)), 0.86),
    Round((Plan(0, 0, 3), Plan(0, 0.5, 4)), 0.8),
)
_LENGTH = (
    Round((Plan(0), Plan(0, 1), Plan(0, -1)), 0.92),
    Round((Plan(0, 2), Plan(0, 0, 1), Plan(0, 0.5, 2)), 0.86),
    Round((Plan(0), Plan(0, 1), Plan(0, -1)), 0.84, chained=True),
    Round((Plan(0, -1, 3), Plan(0, 0.5, 4), Plan(0, 0, 5)), 0.8),
)


def rounds_for(form: str | None) -> tuple[Round, ...]:
    return _PARAPHRASE if form is None else _LENGTH if form in LENGTHS else _CONSTRUCTION


def proposals(
    decoder: PretrainedDecoder, round_: Round, sentences: Sequence[Progress]
) -> list[list[Proposal]]:
    attempts = [
        [Attempt(own.forms[rank], cost, jitter=jitter) for rank, cost, jitter in round_.plans]
        for own in sentences
    ]
    if not round_.chained:
        return propose(decoder, [own.text for own in sentences], attempts)
    starts = [_most_promising(own.text, own.checked) for own in sentences]
    found = propose(decoder, [start.text for start in starts], attempts)
    joined = (
        [assembled(text, each.text, each.form, start.surprise + each.surprise) for each in own]
        for (text, *_), start, own in zip(sentences, starts, found, strict=True)
    )
    return [[each for each in own if each.surprises] for own in joined]  # some lead back to the text


def _most_promising(text: str, checked: Sequence[Checked]) -> Proposal:
    """The one that costs least for the share that it changes, or else the text itself."""
    rates = {
        at: (verdict.cost + _LEAST_COST) / min(changed, LEAST_CHANGE)
        for at, (proposal, verdict) in enumerate(checked)
        if (changed := share_changed(text, proposal.text))
    }
    return checked[min(rates, key=rates.__getitem__)].proposal if rates else Proposal(text, "", {})
