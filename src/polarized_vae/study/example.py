"""What raters are shown, and what they are asked."""

from dataclasses import dataclass
from typing import NamedTuple

QUESTIONS = ("meaning", "syntax", "fluency")


@dataclass(frozen=True)
class Example:
    number: int  # in the study, from 1
    pair: int  # in the pairs file, from 1
    text: str
    syntax: str
    outputs: dict[str, str]  # by system

    @property
    def choices(self) -> list[str]:
        """The outputs, each once: twins on the page would split their votes."""
        return sorted(set(self.outputs.values()))

    def writers(self, output: str) -> list[str]:
        return [system for system, own in self.outputs.items() if own == output]


class Vote(NamedTuple):
    rater: str
    example: int
    question: str
    output: str
    time: str  # UTC, in ISO 8601


class TieBreak(NamedTuple):
    output: str
    among: list[str]  # the outputs that were tied at the time, sorted
