"""Scores of outputs and of latent codes."""
