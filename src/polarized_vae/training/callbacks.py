"""The user's functions that follow a run."""

import inspect
from collections.abc import Callable, Iterable
from copy import deepcopy
from typing import Any

import numpy as np

from polarized_vae.model import PolarizedVAE
from polarized_vae.support.errors import InputError

Callback = Callable[[dict[str, Any], PolarizedVAE], object]


class Callbacks:
    """Refuses at once what could not be called at the first validation."""

    def __init__(self, given: Callback | Iterable[Callback] = ()) -> None:
        self._callbacks: list[Any] = (
            list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        )
        self.asked_to_stop = False
        for callback in self._callbacks:
            try:
                inspect.signature(callback).bind("metrics", "model")
                usable = not inspect.isclass(callback)
            except TypeError:
                usable = False
            except ValueError:  # some built-in functions have no signature
                usable = True
            if not usable:
                raise InputError(f"{callback!r:.60} is not a callback. Give a function of (metrics, model).")

    def __call__(self, metrics: dict[str, Any], model: PolarizedVAE) -> None:
        answers = [callback(deepcopy(metrics), model) for callback in self._callbacks]
        self.asked_to_stop = any(isinstance(own, bool | np.bool_) and own for own in answers)

    def close(self) -> None:
        for callback in self._callbacks:
            if hasattr(callback, "close"):
                callback.close()
