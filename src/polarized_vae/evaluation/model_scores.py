"""The scores that need the model itself, not only its outputs."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from polarized_vae.config import Decoding, MiningConfig
from polarized_vae.data import Corpus
from polarized_vae.evaluation.attributes import known_values, may_have_values
from polarized_vae.evaluation.metrics.disentanglement import score_disentanglement
from polarized_vae.evaluation.metrics.language_model import forward_perplexity, require_kenlm
from polarized_vae.evaluation.metrics.latents import reconstruction_bleu, score_latents
from polarized_vae.evaluation.probes.leak import leak_matrix
from polarized_vae.evaluation.scorable import Scorable, inputs_of, posterior_means
from polarized_vae.evaluation.unavailable import Unavailable, leaving_out
from polarized_vae.model import PolarizedVAE
from polarized_vae.support.errors import InputError
from polarized_vae.text.medium import require_word_limit

logger = logging.getLogger(__name__)

PRIOR_SAMPLES = 1000
_SAMPLE = 2000
_FEWEST_FACTORED = 100  # with fewer in 20 bins, mutual information is mostly chance


def score_model(
    model: Scorable,
    sentences: Sequence[str],
    corpus: Corpus,
    criteria: Mapping[str, MiningConfig],
    training_text: Sequence[str] | None,
    seed: int = 0,
) -> dict[str, Any]:
    """`latents` and `left_out`; on `corpus`, `leak` and `disentanglement`; for text, `reconstruction_bleu`
    and `forward_perplexity`.
    """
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
    if factors := _factors(criteria, sample := sample_of(corpus, seed)):
        with leaving_out("MIG and DCI", left_out):
            scores["disentanglement"] = _disentanglement(model, sample, factors, seed)
    return scores


def _factors(criteria: Iterable[str], corpus: Corpus) -> dict[str, list[Any]]:
    valued = {
        criterion: known_values(criterion, corpus) for criterion in criteria if may_have_values(criterion)
    }
    return {criterion: values for criterion, values in valued.items() if len(set(values) - {None}) > 1}


def _disentanglement(
    model: Scorable, corpus: Corpus, factors: Mapping[str, list[Any]], seed: int
) -> dict[str, Any]:
    rows = {place: row for place, row in enumerate(zip(*factors.values(), strict=True)) if None not in row}
    if len(rows) < _FEWEST_FACTORED:
        raise Unavailable(
            f"They need {_FEWEST_FACTORED} examples with a value of {' and '.join(factors)}, and there are "
            f"{len(rows)}. Give more with --data."
        )
    codes = posterior_means(model.posteriors(inputs_of(corpus, rows)))
    try:
        scores = score_disentanglement(codes, list(rows.values()), seed)
    except InputError as error:
        raise Unavailable(str(error)) from None
    return scores | {"factors": list(factors), "examples": len(rows)}


def require_readable(model: Scorable, corpus: Corpus) -> None:
    """Refuses a text that is too long for the model."""
    if isinstance(model, PolarizedVAE) and corpus.medium == "text":
        require_word_limit([corpus], model.config.text.max_words)


def sample_of(corpus: Corpus, seed: int) -> Corpus:
    """As many examples as latent scores and plots need."""
    return corpus.select(np.sort(np.random.default_rng(seed).permutation(len(corpus))[:_SAMPLE]))
