"""The network, the public class, the model folder, and the interface that every medium implements."""

from polarized_vae.model.vae import PolarizedVAE

__all__ = ["PolarizedVAE"]
