"""Latent codes as a user gives them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor

from polarized_vae.config import Config
from polarized_vae.support.errors import InputError, unknown_choice


def read_codes(codes: Any, config: Config, least: int = 1) -> dict[str, Tensor]:
    """[rows, size] by subspace, in the model's order. A single code is repeated, `least` times or more."""
    names = list(config.subspaces)
    if not isinstance(codes, Mapping):
        raise InputError(f"Give the codes as `encode` returns them: a dict with the keys {', '.join(names)}.")
    if unknown := [name for name in codes if name not in names]:
        raise unknown_choice("subspace", str(unknown[0]), names)
    if missing := [name for name in names if name not in codes]:
        raise InputError(
            f"There are no codes for '{missing[0]}'. Give every subspace; zeros are the prior's mean."
        )
    tensors = {name: _rows(name, codes[name], config.subspaces[name].size) for name in names}
    if len(counts := {len(own) for own in tensors.values()} - {1}) > 1:
        given = ", ".join(f"{len(own)} for '{name}'" for name, own in tensors.items())
        raise InputError(f"The numbers of codes differ: {given}. Give as many for each, or one for all.")
    return {name: own.expand(min(counts, default=least), -1).clone() for name, own in tensors.items()}


def _rows(name: str, given: Any, size: int) -> Tensor:
    try:
        numbers = np.array(
            given.detach().float().cpu().numpy() if isinstance(given, Tensor) else given, np.float32
        )
    except (TypeError, ValueError):
        raise InputError(f"The codes of '{name}' are not an array of numbers. Give [rows, {size}].") from None
    if numbers.ndim not in (1, 2) or numbers.shape[-1] != size:
        raise InputError(f"The codes of '{name}' have the shape {list(numbers.shape)}. Give [rows, {size}].")
    if not np.isfinite(numbers).all():
        raise InputError(f"The codes of '{name}' are not all finite. Check how they were computed.")
    return torch.from_numpy(numbers).reshape(-1, size)
