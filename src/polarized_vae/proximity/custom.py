"""`custom`: a proximity function of the user's. It lives in Python only, and no model stores it."""

import inspect
import logging
from typing import Any

import torch
from torch import Tensor

from polarized_vae.proximity.cosine import cosine
from polarized_vae.proximity.gaussian import Gaussian
from polarized_vae.support.errors import InputError
from polarized_vae.support.importing import imported

logger = logging.getLogger(__name__)

CUSTOM = "custom"
_FORM = (
    "Give a function of two Gaussians that reduces their last dimension and broadcasts the others, such as "
    "lambda p, q: (p.mean - q.mean).square().sum(-1)."
)


class CustomProximity:
    """`given`, a function or MODULE:NAME, tried at once. Wrapped, a torch module stays out of the weights."""

    def __init__(self, subspace: str, given: Any, size: int) -> None:
        self._function = imported(given) if isinstance(given, str) else given
        whose = f"The proximity function of '{subspace}'"
        if not callable(self._function) or inspect.isclass(self._function):
            raise InputError(f"{whose} is {self._function!r:.60}. {_FORM}")
        means = torch.randn(5, size, generator=torch.Generator().manual_seed(0), requires_grad=True)
        try:
            with torch.enable_grad():
                found = self(Gaussian.of(means[:2, None]), Gaussian.of(means[None, 2:]))
        except Exception as error:
            raise InputError(f"{whose} failed on a trial ({error!r:.200}). {_FORM}") from error
        if not isinstance(found, Tensor) or found.shape != (2, 3):
            gave = list(found.shape) if isinstance(found, Tensor) else f"a {type(found).__name__}"
            raise InputError(
                f"{whose} gave {gave} for [2, 1, {size}] and [1, 3, {size}], not [2, 3]. {_FORM}"
            )
        with torch.no_grad():
            itself = self(Gaussian.of(means[:2]), Gaussian.of(means[:2]))
        if (itself[:, None] > found).all():
            raise InputError(f"{whose} is highest for equal codes. Give a distance, such as its negative.")
        self.differentiable = found.requires_grad

    def __call__(self, p: Gaussian, q: Gaussian) -> Tensor:
        return self._function(p, q)


class AbsentProximity:
    """Of a model that was opened without its function."""

    def __init__(self) -> None:
        self._warned = False

    def __call__(self, p: Gaussian, q: Gaussian) -> Tensor:
        if not self._warned:
            self._warned = True
            logger.warning(
                "This model was trained with a proximity function that it does not store, so the cosine "
                "stands in for it. Give it again: --proximity SUBSPACE=MODULE:NAME in transfer, search and "
                "duplicates, or from_pretrained(model, proximities={SUBSPACE: function})."
            )
        return cosine(p, q)
