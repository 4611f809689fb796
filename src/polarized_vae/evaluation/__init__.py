"""Scores for a model or for any system's outputs, and the report that shows them."""

from polarized_vae.evaluation.comparison import format_results
from polarized_vae.evaluation.metrics.disentanglement import dci, mig
from polarized_vae.evaluation.metrics.guards import score_guards
from polarized_vae.evaluation.metrics.language_model import forward_perplexity
from polarized_vae.evaluation.metrics.latents import reconstruction_bleu, score_latents
from polarized_vae.evaluation.metrics.transfer import score_transfer
from polarized_vae.evaluation.model_scores import score_model
from polarized_vae.evaluation.pairs import TransferPairs, read_pairs
from polarized_vae.evaluation.pipeline import evaluate
from polarized_vae.evaluation.probes.leak import leak_matrix
from polarized_vae.evaluation.scorable import Scorable
from polarized_vae.evaluation.unavailable import Unavailable

__all__ = [
    "Scorable",
    "TransferPairs",
    "Unavailable",
    "dci",
    "evaluate",
    "format_results",
    "forward_perplexity",
    "leak_matrix",
    "mig",
    "read_pairs",
    "reconstruction_bleu",
    "score_guards",
    "score_latents",
    "score_model",
    "score_transfer",
]
