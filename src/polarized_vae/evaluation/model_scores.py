"""The scores that need the model itself, not only its outputs."""

from collections.abc import Mapping, Sequence
from typing import Any

from polarized_vae.config import Decoding, MiningConfig
from polarized_vae.data import Corpus
from polarized_vae.evaluation.language_model import forward_perplexity
from polarized_vae.evaluation.latents import reconstruction_bleu, score_latents
from polarized_vae.evaluation.leak import leak_matrix
from polarized_vae.evaluation.scorable import Scorable
from polarized_vae.evaluation.unavailable import Unavailable, leaving_out

PRIOR_SAMPLES = 1000


def score_model(
    model: Scorable,
    sentences: Sequence[str],
    corpus: Corpus,
    criteria: Mapping[str, MiningConfig],
    training_text: Sequence[str] | None,
    seed: int = 0,
) -> dict[str, Any]:
    """`reconstruction_bleu`, `latents`, `forward_perplexity`, `leak` (on `corpus`) and `left_out`."""
    left_out: dict[str, str] = {}
    scores = {
        "reconstruction_bleu": reconstruction_bleu(model, sentences),
        "latents": score_latents(model, sentences),
        "left_out": left_out,
    }
    with leaving_out("forward perplexity", left_out):
        if training_text is None:
            raise Unavailable("It needs the text that the model was trained on. Name that with --train-data.")
        samples = model.sample(PRIOR_SAMPLES, decoding=Decoding(seed=seed))
        scores["forward_perplexity"] = forward_perplexity(samples, training_text, sentences)
    with leaving_out("the leak matrix", left_out):
        scores["leak"] = leak = leak_matrix(model, corpus, criteria, seed)
        left_out |= leak["left_out"]
    return scores
