"""The bodies of the API's answers."""

from typing import Literal, Self

from pydantic import BaseModel

from polarized_vae.candidate import Candidate as RankedCandidate
from polarized_vae.web.marks import Marks, mark

Output = str | list[float]  # a sentence, a picture or a sound as a data URI, or a vector


class Refusal(BaseModel):
    detail: str


class Subspace(BaseModel):
    name: str
    size: int
    criterion: str
    proximity: str
    values: list[str] | list[float]


class Opening(BaseModel):
    """A request that works, for the page to open with."""

    text: str | int
    other: str | int
    subspace: str
    value: str | float | None


class Model(BaseModel):
    name: str
    medium: str
    subspaces: list[Subspace]
    source: str  # the subspace that gives an output its content
    paraphrases: bool
    forms: list[str]
    instance: str  # new at each start of the server
    parses: bool
    opening: Opening
    limits: dict[str, int | float]


class Candidate(BaseModel):
    text: str
    score: float
    scores: dict[str, float]
    dropped: list[str]
    added: list[str]
    confidence: float | None
    reason: str | None
    marks: Marks


class Description(BaseModel):
    """An output's predicted values, by subspace, and for text, what became of the words."""

    values: dict[str, str | float | None]
    marks: Marks | None = None


class Outputs(BaseModel):
    outputs: list[Output]
    descriptions: list[Description] | None = None


class Ranked(Outputs):
    candidates: list[list[Candidate]] | None = None

    @classmethod
    def of(cls, sources: list[str], found: list[list[RankedCandidate]]) -> Self:
        candidates = [
            [
                Candidate(**each._asdict(), marks=mark(source, each.text, each.dropped, each.added))
                for each in own
            ]
            for source, own in zip(sources, found, strict=True)
        ]
        return cls(outputs=[own[0].text if own else "" for own in found], candidates=candidates)


class Single(BaseModel):
    output: Output
    description: Description | None = None


class Codes(BaseModel):
    codes: dict[str, list[list[float]]]


class Predicted(BaseModel):
    values: dict[str, list[str | float | None]]


class Trees(BaseModel):
    trees: list[str]


class Example(BaseModel):
    position: int
    text: str  # or a file's name
    columns: dict[str, str | None]


class Neighbour(BaseModel):
    position: int
    text: str
    distance: float


class Neighbours(BaseModel):
    neighbours: list[list[Neighbour]]


class Column(BaseModel):
    name: str
    kind: Literal["labels", "numbers"]
    values: list[str | float | None]


class Data(BaseModel):
    """`positions`, `texts` and each column's values are those of the examples on the map."""

    origin: str
    total: int
    searched: int
    left_out: dict[str, int]  # how many are neither mapped nor searched, by the cause
    positions: list[int]
    texts: list[str]
    columns: list[Column]


class Points(BaseModel):
    points: list[tuple[float, float]]
