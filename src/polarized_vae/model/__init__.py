"""Subspaces, the VAE and the model folder."""

from polarized_vae.candidate import Candidate
from polarized_vae.model.vae import PolarizedVAE

__all__ = ["Candidate", "PolarizedVAE"]
