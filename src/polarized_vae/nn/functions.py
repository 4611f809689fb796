"""The proximity functions, taking plain tensors as well as Gaussians."""

from collections.abc import Callable
from functools import wraps

from torch import Tensor

from polarized_vae import proximity
from polarized_vae.proximity.gaussian import Codes, Gaussian


def _on_codes(function: proximity.Proximity) -> Callable[[Codes, Codes], Tensor]:
    @wraps(function, assigned=("__name__", "__qualname__", "__doc__"))
    def on_codes(p: Codes, q: Codes) -> Tensor:
        return function(Gaussian.of(p), Gaussian.of(q))

    return on_codes


cosine = _on_codes(proximity.cosine)
hellinger = _on_codes(proximity.hellinger)
js = _on_codes(proximity.js)
kl = _on_codes(proximity.kl)
mean_hellinger = _on_codes(proximity.mean_hellinger)
mmd = _on_codes(proximity.mmd)
