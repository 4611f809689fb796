"""Texts and their exemplars, checked and lined up: for each subspace, the example that gives it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeVar

import numpy as np

from polarized_vae.errors import ExampleError, InputError
from polarized_vae.model.medium import Example, Examples, Medium

_PART = 256  # inputs whose candidates are held at a time

Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Request:
    """Blank texts are left out of `texts` and `inputs`."""

    texts: dict[str, list[Example]]
    inputs: dict[str, Any]  # as the medium reads them
    filled: np.ndarray  # [texts given] whether each is not blank

    @classmethod
    def of(
        cls,
        texts: Examples,
        exemplars: Mapping[str, Examples],
        subspaces: Sequence[str],
        medium: Medium,
    ) -> Self:
        texts = medium.listed(texts)
        own = medium.read(texts)
        rows = np.flatnonzero(own.lengths)
        written = {name: [texts[row] for row in rows] for name in subspaces}
        inputs = dict.fromkeys(subspaces, own.select(rows))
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
        return cls(written, inputs, own.lengths > 0)

    def parts(self) -> Iterator[Self]:
        count = int(self.filled.sum())
        for start in range(0, count, _PART):
            rows = np.arange(start, min(start + _PART, count))
            texts = {name: own[start : start + _PART] for name, own in self.texts.items()}
            inputs = {name: own.select(rows) for name, own in self.inputs.items()}
            yield type(self)(texts, inputs, np.ones(len(rows), bool))

    def in_place(self, answers: Sequence[Answer], blank: Answer) -> list[Answer]:
        """An answer for every text given."""
        remaining = iter(answers)
        return [next(remaining) if filled else blank for filled in self.filled]
