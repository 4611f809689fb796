"""One call of `PolarizedVAE`, as its medium receives it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from polarized_vae.config import Decoding
from polarized_vae.model.inputs import Example
from polarized_vae.model.steering import Values
from polarized_vae.support.errors import InputError

MAX_CANDIDATES = 50


@dataclass(frozen=True)
class Request:
    """Examples and values are as the user gave them. Only the names of subspaces have been checked."""

    examples: list[Example]  # for an interpolation, its two ends
    decoding: Decoding
    exemplars: Mapping[str, list[Example]] = field(default_factory=dict)  # by subspace: one, or one each
    values: Mapping[str, Values] = field(default_factory=dict)  # by subspace: what to steer to
    strength: float = 1.0
    count: int = 1  # of candidates for each example, or of an interpolation's outputs
    template: str | None = None
    form: str | None = None
    keep: str | Sequence[str] = ()  # phrases that a rewrite has to keep
    min_confidence: float | None = None  # None: the model's own
    shares: Mapping[str, Sequence[float]] = field(default_factory=dict)  # by subspace: [count] from 0 to 1

    def check_ranking(self) -> None:
        """Refuses a count or a decoding that a ranked search cannot follow."""
        if not 1 <= self.count <= MAX_CANDIDATES:
            raise InputError(f"{self.count} candidates were asked for. Ask for 1 to {MAX_CANDIDATES}.")
        if not self.decoding.ranks:
            raise InputError(
                "Candidates come from a ranked search of their own. "
                "Drop the beam, temperature or no-rank option."
            )
