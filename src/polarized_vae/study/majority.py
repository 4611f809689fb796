"""From votes to the best output of each example, for each question."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from polarized_vae.study.example import Example, TieBreak, Vote


@dataclass(frozen=True)
class Tally:
    """The votes on one question about one example."""

    example: Example
    question: str
    votes: Counter[str]  # by output
    tie_break: TieBreak | None

    @property
    def leaders(self) -> list[str]:
        most = max(self.votes.values())
        return sorted(output for output, votes in self.votes.items() if votes == most)

    @property
    def tied(self) -> bool:
        return len(self.leaders) > 1

    @property
    def winner(self) -> str | None:
        """None while a tie is open. A tie-break lapses when later votes change which outputs are tied."""
        if not self.tied:
            return self.leaders[0]
        return self.tie_break.output if self.tie_break and self.tie_break.among == self.leaders else None

    def credit(self) -> dict[str, float]:
        """One win, by system. An open tie splits it between outputs, and an output between its writers."""
        best = self.leaders if self.winner is None else [self.winner]
        writers = [self.example.writers(output) for output in best]
        return {system: 1 / len(best) / len(systems) for systems in writers for system in systems}


def count_votes(
    examples: Mapping[int, Example], votes: Iterable[Vote], tie_breaks: Mapping[tuple[int, str], TieBreak]
) -> dict[tuple[int, str], Tally]:
    """A tally for each example and question that has a vote."""
    counts: dict[tuple[int, str], Counter[str]] = defaultdict(Counter)
    for vote in votes:
        counts[vote.example, vote.question][vote.output] += 1
    return {
        (number, question): Tally(examples[number], question, own, tie_breaks.get((number, question)))
        for (number, question), own in counts.items()
    }
