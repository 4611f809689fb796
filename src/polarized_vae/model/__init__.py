"""Subspaces, the VAE and the model folder."""

from polarized_vae.model.vae import PolarizedVAE

__all__ = ["PolarizedVAE"]
