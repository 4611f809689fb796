"""Steering a subspace to a value: a label or a number, which training gave a prototype."""

import math
from collections.abc import Iterable, Sequence
from typing import TypeAlias

import numpy as np
import torch
from torch import Tensor

from polarized_vae.data.labels import label_key
from polarized_vae.data.numbers import is_number, number
from polarized_vae.model.network import Subspace
from polarized_vae.proximity import Gaussian
from polarized_vae.support.errors import ExampleError, InputError

Value: TypeAlias = str | float
Values: TypeAlias = Value | Iterable[Value | None] | None  # one for all examples, or one for each

MAX_STRENGTH = 10.0
_LISTED = 30  # values in a message
_ELEMENTS = 2**24  # of the largest [examples, values, size] tensor


def check_strength(strength: float) -> None:
    if not 0 <= strength <= MAX_STRENGTH:
        raise InputError(f"strength is {strength:g}. Give 0 (no change) to {MAX_STRENGTH:g}; 1 is the usual.")


def value_codes(subspace: Subspace, name: str, given: Values, count: int) -> Tensor:
    """[count, size] the code of each value, and NaN for a blank one."""
    if not subspace.config.values:
        raise InputError(
            f"The subspace '{name}' has no values to steer to, as those come from the criteria label, value "
            "and length. Take it from an example instead."
        )
    if isinstance(given, str) or not isinstance(given, Iterable):
        return _code(subspace, name, given).expand(count, -1)
    if len(given := list(given)) not in (1, count):
        raise InputError(f"{count} examples have {len(given)} values for '{name}'. Give one each, or one.")
    codes, known = torch.empty(len(given), subspace.config.size), {}
    for row, value in enumerate(given):
        try:
            if (key := repr(value)) not in known:
                known[key] = _code(subspace, name, value)
        except InputError as error:
            raise ExampleError(row, f"cannot be steered. {error}") from None
        codes[row] = known[key]
    return codes.expand(count, -1)


def value_distances(subspace: Subspace, posteriors: Gaussian) -> Tensor:
    """[examples, values] to each prototype."""
    prototypes = Gaussian(*subspace.prototypes.cpu()).at(None)
    rows = max(1, _ELEMENTS // prototypes.mean.numel())
    parts = zip(posteriors.mean.split(rows), posteriors.log_variance.split(rows), strict=True)
    return torch.cat(
        [subspace.proximity(Gaussian(*part).at((slice(None), None)), prototypes) for part in parts]
    )


def _code(subspace: Subspace, name: str, value: Value | None) -> Tensor:
    values, means = subspace.config.values, subspace.prototypes[0].cpu()
    if value is None or not str(value).strip() or (isinstance(value, float) and math.isnan(value)):
        return torch.full_like(means[0], torch.nan)
    if isinstance(values[0], str):
        return means[_label_place(name, value, list(map(str, values)))]
    place = _number_place(name, value, list(map(float, values)))
    return means[math.floor(place)].lerp(means[math.ceil(place)], place % 1)


def _label_place(name: str, value: Value, labels: Sequence[str]) -> int:
    if value in labels:
        return labels.index(value)
    keys = list(map(label_key, labels))
    # The label "5" is also asked for as 5 or 5.0.
    for written in (str(value), f"{value:g}" if isinstance(value, float) else str(value)):
        if label_key(written) in keys:
            return keys.index(label_key(written))
    more = f", and {len(labels) - _LISTED:,} more" * (len(labels) > _LISTED)
    raise InputError(
        f"'{name}' has no value '{value!s:.60}'. Choose from: {', '.join(labels[:_LISTED])}{more}."
    )


def _number_place(name: str, value: Value, numbers: Sequence[float]) -> float:
    written = value if isinstance(value, str) else str(value)  # a cell knows its column's notation
    wanted = number(written) if is_number(written) else math.nan
    if not numbers[0] <= wanted <= numbers[-1]:
        raise InputError(
            f"'{name}' has no value '{value!s:.60}'. Give a number from {numbers[0]:g} to {numbers[-1]:g}."
        )
    return float(np.interp(wanted, numbers, range(len(numbers))))
