"""The scores of one row, on test."""

from typing import Any

from experiments.paper.published import TABLE_4
from polarized_vae.data import Corpus
from polarized_vae.evaluation import Scorable, TransferPairs, score_guards, score_model, score_transfer
from polarized_vae.evaluation.metrics.guards import measure_guards

GUARDED_PAIRS = 400  # the guards' pretrained models cost more than training does


def score_outputs(pairs: TransferPairs, outputs: list[str], guards: bool = True) -> dict[str, Any]:
    columns = (pairs.texts, pairs.exemplars, outputs)
    scores = {"pairs": len(outputs), "transfer": score_transfer(*columns)}
    if guards:
        scores["guards"] = score_guards(*(column[:GUARDED_PAIRS] for column in columns))
    return scores


def score_further_seed(pairs: TransferPairs, outputs: list[str]) -> dict[str, Any]:
    """Only what the table of seeds shows."""
    columns = (column[:GUARDED_PAIRS] for column in (pairs.texts, pairs.exemplars, outputs))
    guards = measure_guards(*columns, pretrained=False).summary()
    return score_outputs(pairs, outputs, guards=False) | {"guards": {"outputs": guards["outputs"]}}


def score_row(
    model: Scorable, pairs: TransferPairs, held_out: Corpus, training_text: list[str]
) -> dict[str, Any]:
    texts, exemplars, *_ = zip(*TABLE_4, strict=True)
    return {
        "model": score_model(model, pairs.texts, held_out, {}, training_text),
        "table_4": model.transfer(texts, syntax=exemplars),
    }
