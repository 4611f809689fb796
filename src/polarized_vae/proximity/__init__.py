"""How near two posteriors are. Each function broadcasts over leading dimensions and is 0 at p = q."""

from collections.abc import Callable

from torch import Tensor

from polarized_vae.proximity.cosine import cosine
from polarized_vae.proximity.gaussian import Gaussian
from polarized_vae.proximity.hellinger import hellinger, mean_hellinger
from polarized_vae.proximity.js import js
from polarized_vae.proximity.kl import kl
from polarized_vae.proximity.mmd import mmd
from polarized_vae.support.errors import unknown_choice

Proximity = Callable[[Gaussian, Gaussian], Tensor]

PROXIMITIES: dict[str, Proximity] = {
    "cosine": cosine,
    "hellinger": hellinger,
    "mean_hellinger": mean_hellinger,
    "mmd": mmd,
    "kl": kl,
    "js": js,
}


def proximity_named(name: str) -> Proximity:
    if name not in PROXIMITIES:
        raise unknown_choice("proximity function", name, PROXIMITIES)
    return PROXIMITIES[name]
