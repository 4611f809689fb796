"""Examples with their exemplars and values, checked and lined up: for each subspace, what gives its code."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar

import numpy as np
import torch
from torch import Tensor

from polarized_vae.config import Decoding
from polarized_vae.model import inference
from polarized_vae.model.medium import Example, Examples, Medium
from polarized_vae.model.network import Network
from polarized_vae.model.steering import Values, check_strength, value_codes
from polarized_vae.support.errors import ExampleError, InputError

MAX_CANDIDATES = 50
_PART = 256  # inputs whose candidates are held at a time

Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Request:
    """Blank texts are left out of all but `filled`."""

    network: Network
    texts: dict[str, list[Example]]
    inputs: dict[str, Any]  # as the medium reads them
    own: Any  # the texts themselves, as read
    filled: np.ndarray  # [texts given] whether each is not blank
    values: dict[str, Tensor] = field(default_factory=dict)  # codes, or NaN where a text keeps its own
    strength: float = 1.0

    @classmethod
    def of(cls, network: Network, medium: Medium, texts: Examples, exemplars: Mapping[str, Examples]) -> Self:
        texts = medium.listed(texts)
        own = medium.read(texts)
        rows = np.flatnonzero(own.lengths)
        written = {name: [texts[row] for row in rows] for name in network.by_name}
        inputs = dict.fromkeys(network.by_name, own.select(rows))
        for name, given in exemplars.items():
            given = medium.listed(given)
            try:
                theirs = medium.read(given)
            except ExampleError as error:
                raise ExampleError(error.index, f"has an exemplar for '{name}' that {error.fault}") from None
            if len(given) not in (1, len(texts)):
                raise InputError(
                    f"{len(texts)} texts have {len(given)} exemplars for '{name}'. Give one each, or one."
                )
            chosen = rows * (len(given) > 1)
            written[name], inputs[name] = [given[row] for row in chosen], theirs.select(chosen)
            for row in rows[inputs[name].lengths == 0].tolist():
                raise ExampleError(
                    row, f"has a blank exemplar for '{name}'. Fill it in, or repeat the text there."
                )
        return cls(network, written, inputs, own.select(rows), own.lengths > 0)

    def steered(self, to: Mapping[str, Values], strength: float) -> Self:
        check_strength(strength)
        rows = np.flatnonzero(self.filled)
        values = {
            name: value_codes(self.network.by_name[name], name, given, len(self.filled))[rows]
            for name, given in to.items()
        }
        return replace(self, values=values, strength=strength)

    def codes(self, decoding: Decoding, generator: torch.Generator) -> dict[str, Tensor]:
        """By subspace, in the model's order. `strength` is the share of the way from a text's own code."""
        codes = {}
        for name, inputs in self.inputs.items():
            code = inference.code(self.network, name, inputs, decoding, generator)
            if name in self.values:
                code = code.where(self.values[name].isnan(), self.values[name])
            if self.strength != 1:
                code = inference.posterior(self.network, name, self.own).mean.lerp(code, self.strength)
            codes[name] = code
        return codes

    def parts(self) -> Iterator[Self]:
        for start in range(0, len(self.own), _PART):
            rows = np.arange(start, min(start + _PART, len(self.own)))
            yield replace(
                self,
                texts={name: own[start : start + _PART] for name, own in self.texts.items()},
                inputs={name: own.select(rows) for name, own in self.inputs.items()},
                own=self.own.select(rows),
                filled=np.ones(len(rows), bool),
                values={name: codes[rows] for name, codes in self.values.items()},
            )

    def in_place(self, answers: list[Answer], blank: Answer) -> list[Answer]:
        """An answer for every text given."""
        remaining = iter(answers)
        return [next(remaining) if filled else blank for filled in self.filled]
