"""The scores that need the model itself, not only its outputs."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from polarized_vae.config import Decoding, MiningConfig
from polarized_vae.data import Corpus
from polarized_vae.evaluation.metrics.language_model import forward_perplexity, require_kenlm
from polarized_vae.evaluation.metrics.latents import reconstruction_bleu, score_latents
from polarized_vae.evaluation.probes.leak import leak_matrix
from polarized_vae.evaluation.scorable import Scorable
from polarized_vae.evaluation.unavailable import Unavailable, leaving_out
from polarized_vae.model import PolarizedVAE
from polarized_vae.text.medium import require_word_limit

logger = logging.getLogger(__name__)

PRIOR_SAMPLES = 1000
_SAMPLE = 2000


def score_model(
    model: Scorable,
    sentences: Sequence[str],
    corpus: Corpus,
    criteria: Mapping[str, MiningConfig],
    training_text: Sequence[str] | None,
    seed: int = 0,
) -> dict[str, Any]:
    """`latents`, `leak` (on `corpus`), `left_out`; for text, `reconstruction_bleu`, `forward_perplexity`."""
    left_out: dict[str, str] = {}
    scores: dict[str, Any] = {"latents": score_latents(model, sentences), "left_out": left_out}
    if corpus.medium == "text" and (not isinstance(model, PolarizedVAE) or model.config.decodes):
        scores["reconstruction_bleu"] = reconstruction_bleu(model, sentences)
        with leaving_out("forward perplexity", left_out):
            if training_text is None:
                raise Unavailable("It needs the model's training text. Name that with --train-data.")
            require_kenlm()  # before the samples, which are slow to write
            samples = model.sample(PRIOR_SAMPLES, decoding=Decoding(seed=seed))
            scores["forward_perplexity"] = forward_perplexity(samples, training_text, sentences)
    with leaving_out("the leak matrix", left_out):
        scores["leak"] = leak = leak_matrix(model, corpus, criteria, seed)
        left_out |= leak["left_out"]
    return scores


def require_readable(model: Scorable, corpus: Corpus) -> None:
    """Refuses a text that is too long for the model."""
    if isinstance(model, PolarizedVAE) and corpus.medium == "text":
        require_word_limit([corpus], model.config.text.max_words)


def sample_of(corpus: Corpus, seed: int) -> Corpus:
    """As many examples as latent scores and plots need."""
    return corpus.select(np.sort(np.random.default_rng(seed).permutation(len(corpus))[:_SAMPLE]))
