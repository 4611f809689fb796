"""The scores of the bundled model on test, and of an ablation on dev."""

from collections.abc import Callable
from itertools import permutations
from typing import Any

import numpy as np

from experiments.english.challenges import PASSIVE, is_right_passive, keeps_roles, score_challenges
from experiments.snli import Snli
from polarized_vae import Decoding, PolarizedVAE
from polarized_vae.evaluation import read_pairs, score_guards, score_latents, score_model, score_transfer
from polarized_vae.evaluation.metrics.bleu import corpus_bleu
from polarized_vae.evaluation.metrics.fluency import perplexities

GREEDY = Decoding(rank=False)
ABLATION_PAIRS, ABLATION_GUARDED, SAMPLES = 1000, 250, 100
_SHOWN = 10
_ENDS = ("A dog is running on the beach.", "Two women in red hats sell fruit at a busy market.")
_ACTORS = ("man", "woman", "child", "horse", "bird")
_ACTIONS = {"holding": "held hold", "watching": "watch", "pulling": "pull"}
ROLE_CASES = [(agent, patient, verb) for agent, patient in permutations(_ACTORS, 2) for verb in _ACTIONS]


def score_on_test(model: PolarizedVAE, snli: Snli, training_text: list[str]) -> dict[str, Any]:
    pairs, scores = snli.transfer_pairs("test"), {}
    for name, decoding in {"ranked": Decoding(), "greedy": GREEDY}.items():
        outputs = model.transfer(pairs.texts, syntax=pairs.exemplars, decoding=decoding)
        scores[name] = {
            "transfer": score_transfer(pairs.texts, pairs.exemplars, outputs),
            "guards": score_guards(pairs.texts, pairs.exemplars, outputs),
            "bleu_reference": _reference_bleu(model, snli, "test", decoding),
        }
    samples = model.sample(SAMPLES, decoding=Decoding(seed=0))
    return scores | {
        "pairs": len(pairs.texts),
        "model": score_model(model, pairs.texts, snli.corpus("test"), {}, training_text),
        "sample_perplexity": float(np.median(perplexities(samples))),
        "samples": samples[:_SHOWN],
        "interpolation": model.interpolate(*_ENDS, steps=6),
        "challenges": score_challenges(model),
    }


def score_on_dev(model: PolarizedVAE, snli: Snli) -> dict[str, Any]:
    """Greedy and unranked, so that ranking hides no fault of the model."""
    pairs = snli.transfer_pairs("dev")
    texts, exemplars = pairs.texts[:ABLATION_PAIRS], pairs.exemplars[:ABLATION_PAIRS]
    columns = (texts, exemplars, model.transfer(texts, syntax=exemplars, decoding=GREEDY))
    return {
        "transfer": score_transfer(*columns),
        "guards": score_guards(*(column[:ABLATION_GUARDED] for column in columns)),
        "bleu_reference": _reference_bleu(model, snli, "dev", GREEDY),
        "latents": score_latents(model, texts),
        "roles_kept": _share_right(model, "There is a clerk weighing a parcel.", keeps_roles),
        "passives_right": _share_right(model, PASSIVE, is_right_passive),
        "sample_perplexity": float(np.median(perplexities(model.sample(SAMPLES, decoding=Decoding(seed=0))))),
    }


def _reference_bleu(model: PolarizedVAE, snli: Snli, split: str, decoding: Decoding) -> float | None:
    """None for the official release, which has no pairs with a reference."""
    if not (path := snli.folder / f"paraphrase_{split}.tsv").is_file():
        return None
    pairs = read_pairs(path)
    return corpus_bleu(
        model.transfer(pairs.texts, syntax=pairs.exemplars, decoding=decoding), pairs.references
    )


def _share_right(model: PolarizedVAE, exemplar: str, check: Callable[..., bool]) -> float:
    texts = [f"The {agent} is {verb} the {patient}." for agent, patient, verb in ROLE_CASES]
    outputs = model.transfer(texts, syntax=exemplar, decoding=GREEDY)
    pairs = zip(outputs, ROLE_CASES, strict=True)
    return float(np.mean([check(text, *case[:2], _ACTIONS[case[2]].split()) for text, case in pairs]))
