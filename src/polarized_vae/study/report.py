"""A study's results, as data."""

from collections import Counter
from typing import Any

from polarized_vae.study.example import QUESTIONS, Example
from polarized_vae.study.majority import Tally, count_votes
from polarized_vae.study.statistics import fleiss_kappa, wilson_interval
from polarized_vae.study.store import Study


def study_report(study: Study) -> dict[str, Any]:
    """Progress, shares, kappa, ties and each example's majority, from the votes so far. It holds no link."""
    votes = study.votes()
    tallies = count_votes(study.examples, votes, study.tie_breaks())
    answered = Counter(vote.rater for vote in votes)
    return {
        "systems": study.systems,
        "draw": {"pairs": study.pairs, "identical": study.identical, "seed": study.seed},
        "votes_per_rater": len(study.examples) * len(QUESTIONS),
        "raters": {name: answered[name] for name in study.raters()},
        "questions": {
            name: _summary([tally for tally in tallies.values() if tally.question == name], study.systems)
            for name in QUESTIONS
        },
        "ties": [
            {
                "example": tally.example.number,
                "question": tally.question,
                "between": sorted(tally.example.writers(output) for output in tally.leaders),
                "winners": _winners(tally),
            }
            for tally in (tallies.get((number, name)) for number in study.examples for name in QUESTIONS)
            if tally and tally.tied
        ],
        "examples": [_example(example, tallies) for example in study.examples.values()],
    }


def _summary(tallies: list[Tally], systems: list[str]) -> dict[str, Any]:
    credits, shares = [tally.credit() for tally in tallies], {}
    for system in systems:
        wins = sum(credit.get(system, 0.0) for credit in credits)
        shares[system] = {
            "wins": wins,
            "share": wins / len(tallies) if tallies else None,
            "interval": list(wilson_interval(wins, len(tallies))) if tallies else None,
        }
    by_writers = [
        Counter({tuple(tally.example.writers(output)): votes for output, votes in tally.votes.items()})
        for tally in tallies
    ]
    return {
        "rated": len(tallies),
        "open_ties": sum(tally.winner is None for tally in tallies),
        "systems": shares,
        "kappa": fleiss_kappa(by_writers),
        "kappa_examples": sum(tally.votes.total() > 1 for tally in tallies),
    }


def _example(example: Example, tallies: dict[tuple[int, str], Tally]) -> dict[str, Any]:
    own = {name: tallies.get((example.number, name)) for name in QUESTIONS}
    return {
        "number": example.number,
        "pair": example.pair,
        "text": example.text,
        "syntax": example.syntax,
        "outputs": [
            {
                "output": output,
                "systems": example.writers(output),
                "votes": {name: tally.votes[output] if tally else 0 for name, tally in own.items()},
            }
            for output in dict.fromkeys(example.outputs.values())
        ],
        "winners": {name: _winners(tally) for name, tally in own.items()},
    }


def _winners(tally: Tally | None) -> list[str]:
    return [] if tally is None or tally.winner is None else tally.example.writers(tally.winner)
