"""What the holder of a link is shown and may vote for. Outputs go by their text, never by system or index."""

import hmac
import json
from collections import Counter
from dataclasses import dataclass
from typing import Any

from polarized_vae.study.example import QUESTIONS, Example, TieBreak
from polarized_vae.study.majority import Tally, count_votes
from polarized_vae.study.store import Study
from polarized_vae.support.errors import InputError, unknown_choice


@dataclass(frozen=True)
class Ballot:
    """A rater's: every question about every example."""

    study: Study
    rater: str

    def contents(self) -> dict[str, Any]:
        chosen = {(vote.example, vote.question): vote.output for vote in self.study.votes(self.rater)}
        examples = []
        for number, example in self.study.examples.items():
            outputs = _shuffled(self.study, self.rater, number, example.choices)
            questions = {
                name: {"outputs": outputs, "chosen": chosen.get((number, name))} for name in QUESTIONS
            }
            examples.append(_shown(example) | {"questions": questions})
        return {"role": "rater", "examples": examples}

    def vote(self, example: int, question: str, output: str) -> None:
        """Replaces any earlier vote on that question, and returns once it is on the disk."""
        _check_question(self.study, example, question)
        if output not in self.study.examples[example].choices:
            raise InputError(f"Example {example} has no such output. Reload the page.")
        self.study.store_vote(self.rater, example, question, output)


@dataclass(frozen=True)
class TieBallot:
    """The organiser's: only the questions that are tied, and only their leading outputs."""

    study: Study

    def contents(self) -> dict[str, Any]:
        ties, examples = self._ties(), []
        for number, example in self.study.examples.items():
            questions = {
                name: {"outputs": _shuffled(self.study, "", number, tie.leaders), "chosen": tie.winner}
                for name in QUESTIONS
                if (tie := ties.get((number, name)))
            }
            if questions:
                examples.append(_shown(example) | {"questions": questions})
        cast = Counter(vote.rater for vote in self.study.votes())
        expected = len(self.study.examples) * len(QUESTIONS)
        unfinished = sum(cast[rater] < expected for rater in self.study.raters())
        return {"role": "organiser", "examples": examples, "unfinished_raters": unfinished}

    def vote(self, example: int, question: str, output: str) -> None:
        _check_question(self.study, example, question)
        tie = self._ties().get((example, question))
        if tie is None or output not in tie.leaders:
            raise InputError(f"That output is not tied for {question} in example {example}. Reload the page.")
        self.study.store_tie_break(example, question, TieBreak(output, tie.leaders))

    def _ties(self) -> dict[tuple[int, str], Tally]:
        tallies = count_votes(self.study.examples, self.study.votes(), self.study.tie_breaks())
        return {key: tally for key, tally in tallies.items() if tally.tied}


def ballot_for(study: Study, token: str) -> Ballot | TieBallot | None:
    """None for a token that is nobody's."""
    if hmac.compare_digest(token.encode(), study.organiser_token.encode()):
        return TieBallot(study)
    rater = study.rater_with(token)
    return None if rater is None else Ballot(study, rater)


def _shown(example: Example) -> dict[str, Any]:
    return {"number": example.number, "text": example.text, "syntax": example.syntax}


def _shuffled(study: Study, rater: str, example: int, outputs: list[str]) -> list[str]:
    """The same every time. It owes nothing to the systems' order, so it cannot give one away."""

    def rank(output: str) -> bytes:
        return hmac.digest(study.shuffle_key, json.dumps([rater, example, output]).encode(), "sha256")

    return sorted(outputs, key=rank)


def _check_question(study: Study, example: int, question: str) -> None:
    if example not in study.examples:
        raise InputError(f"There is no example {example}. They go from 1 to {len(study.examples)}.")
    if question not in QUESTIONS:
        raise unknown_choice("question", question, QUESTIONS)
