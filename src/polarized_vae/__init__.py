"""Learn one latent subspace for each respect in which examples are alike, then search or swap it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from polarized_vae.candidate import Candidate
    from polarized_vae.config import Decoding
    from polarized_vae.model import PolarizedVAE
    from polarized_vae.support.errors import InputError
    from polarized_vae.training.api import train

__all__ = ["Candidate", "Decoding", "InputError", "PolarizedVAE", "train"]

_HOMES = {
    "Candidate": "candidate",
    "Decoding": "config",
    "InputError": "support.errors",
    "PolarizedVAE": "model",
    "train": "training.api",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that the command line starts without torch.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
