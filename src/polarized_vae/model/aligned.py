"""A request that has been read, with a row for each example that is not blank."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar

import numpy as np
import torch
from torch import Tensor

from polarized_vae.config import Decoding
from polarized_vae.model import inference
from polarized_vae.model.inputs import Example, Inputs
from polarized_vae.model.network import Network
from polarized_vae.model.request import Request
from polarized_vae.model.steering import check_strength, value_codes
from polarized_vae.support.errors import ExampleError, InputError

_PART = 256  # inputs whose candidates are held at a time

Answer = TypeVar("Answer")


@dataclass(frozen=True)
class AlignedRequest:
    """Blank examples are left out of every field but `filled`."""

    network: Network
    examples: dict[str, list[Example]]  # by subspace: those that give its codes
    inputs: dict[str, Any]  # the same, as the medium reads them
    own: Any  # the request's own examples, as read
    filled: np.ndarray  # [examples given] whether each is not blank
    values: dict[str, Tensor]  # codes, or NaN where an example keeps its own
    strength: float
    shares: dict[str, float] = field(default_factory=dict)  # by subspace, in place of `strength`

    @classmethod
    def of(cls, request: Request, network: Network, read: Callable[[Sequence[Example]], Inputs]) -> Self:
        """Refuses an unreadable example, and exemplars or values that do not pair up with them."""
        count, own = len(request.examples), read(request.examples)
        rows = np.flatnonzero(own.lengths)
        examples = {name: [request.examples[row] for row in rows] for name in network.by_name}
        inputs = dict.fromkeys(network.by_name, own.select(rows))
        for name, given in request.exemplars.items():
            try:
                theirs = read(given)
            except ExampleError as error:
                raise ExampleError(error.index, f"has an exemplar for '{name}' that {error.fault}") from None
            if len(given) not in (1, count):
                raise InputError(
                    f"{count} texts have {len(given)} exemplars for '{name}'. Give one each, or one."
                )
            chosen = rows * (len(given) > 1)
            examples[name], inputs[name] = [given[row] for row in chosen], theirs.select(chosen)
            for row in rows[inputs[name].lengths == 0].tolist():
                raise ExampleError(
                    row, f"has a blank exemplar for '{name}'. Fill it in, or repeat the text there."
                )
        check_strength(request.strength)
        values = {
            name: value_codes(network.by_name[name], name, given, count)[rows]
            for name, given in request.values.items()
        }
        return cls(network, examples, inputs, own.select(rows), own.lengths > 0, values, request.strength)

    def strength_of(self, name: str) -> float:
        return self.shares.get(name, self.strength)

    def codes(self, decoding: Decoding, generator: torch.Generator) -> dict[str, Tensor]:
        """By subspace, in the model's order. Each moves `strength` of the way from the example's own."""
        codes = {}
        for name, inputs in self.inputs.items():
            code = inference.code(self.network, name, inputs, decoding, generator)
            if name in self.values:
                code = code.where(self.values[name].isnan(), self.values[name])
            if (strength := self.strength_of(name)) != 1:
                code = inference.posterior(self.network, name, self.own).mean.lerp(code, strength)
            codes[name] = code
        return codes

    def parts(self) -> Iterator[Self]:
        for start in range(0, len(self.own), _PART):
            rows = np.arange(start, min(start + _PART, len(self.own)))
            yield replace(
                self,
                examples={name: own[start : start + _PART] for name, own in self.examples.items()},
                inputs={name: own.select(rows) for name, own in self.inputs.items()},
                own=self.own.select(rows),
                filled=np.ones(len(rows), bool),
                values={name: codes[rows] for name, codes in self.values.items()},
            )

    def in_place(self, answers: list[Answer], blank: Answer) -> list[Answer]:
        """An answer for every example given."""
        remaining = iter(answers)
        return [next(remaining) if filled else blank for filled in self.filled]
