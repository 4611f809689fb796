"""The paper's transfer scores: are outputs near `text` in words, and near the exemplar in structure?"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from polarized_vae.evaluation.metrics.alignment import require_aligned
from polarized_vae.evaluation.metrics.bleu import (
    bleu_from_sums,
    bleu_signature,
    bleu_statistics,
    tokenizer_for,
)
from polarized_vae.evaluation.metrics.bootstrap import RESAMPLES, interval, resampled_sums
from polarized_vae.evaluation.metrics.tree_distances import ted_signature, tree_distances
from polarized_vae.support.errors import InputError


def score_transfer(
    texts: Sequence[str],
    exemplars: Sequence[str],
    outputs: Sequence[str],
    references: Sequence[str] | None = None,
    *,
    seed: int = 0,
    resamples: int = RESAMPLES,
) -> dict[str, Any]:
    """BLEU and TED to both inputs and their differences, with 95% `intervals` and a `signature`.

    Refuses columns of different lengths. An empty output has no n-grams and the tree `(ROOT)`.
    """
    require_aligned(texts, exemplars=exemplars, outputs=outputs, references=references)
    if resamples < 1:
        raise InputError(f"`resamples` is {resamples}, but an interval needs at least 1. The usual is 1000.")
    columns = [] if references is None else [references]
    return score_texts(
        texts, {"syntax": exemplars}, outputs, columns, trees=True, seed=seed, resamples=resamples
    )


def score_texts(
    texts: Sequence[str],
    exemplars: Mapping[str, Sequence[str]],
    outputs: Sequence[str],
    references: Sequence[Sequence[str]],
    *,
    trees: bool,
    seed: int,
    resamples: int = RESAMPLES,
) -> dict[str, Any]:
    """BLEU to the texts, each subspace's exemplars and the references; with `trees`, TED for `syntax`."""
    tokenizer = tokenizer_for(texts)
    targets = {name: [column] for name, column in {"text": texts, **exemplars}.items()}
    targets |= {"reference": list(references)} if references else {}
    statistics = {
        f"bleu_{name}": bleu_statistics(outputs, *columns, tokenizer=tokenizer)
        for name, columns in targets.items()
    }
    if trees:
        statistics["ted_text"] = tree_distances(outputs, texts)
        statistics["ted_syntax"] = tree_distances(outputs, exemplars["syntax"])

    opposite = "syntax" if "syntax" in exemplars or len(exemplars) != 1 else min(exemplars)
    sums = {name: values.sum(axis=0, keepdims=True) for name, values in statistics.items()}
    observed = _scores(sums, len(texts), opposite)
    resampled = _scores(resampled_sums(statistics, resamples, seed), len(texts), opposite)
    methods = [
        f"BLEU|{bleu_signature(references, tokenizer)}",
        *([f"TED|{ted_signature()}"] if trees else []),
    ]
    return {
        **{name: float(score[0]) for name, score in observed.items()},
        "intervals": {name: interval(scores) for name, scores in resampled.items()},
        "signature": " ".join([*methods, f"bootstrap|pairs:{len(texts)}|resamples:{resamples}|seed:{seed}"]),
    }


def delta_gm(delta_bleu: np.ndarray, delta_ted: np.ndarray) -> np.ndarray:
    """The geometric mean of the two differences, and 0 unless both are positive."""
    return np.sqrt(np.maximum(delta_bleu, 0) * np.maximum(delta_ted, 0))


def _scores(sums: Mapping[str, np.ndarray], pairs: int, opposite: str) -> dict[str, np.ndarray]:
    """Every score [corpora], from statistics summed over each corpus."""
    scores = {
        name: bleu_from_sums(total) if name.startswith("bleu") else total / pairs
        for name, total in sums.items()
    }
    if f"bleu_{opposite}" in scores:
        scores["delta_bleu"] = scores["bleu_text"] - scores[f"bleu_{opposite}"]
    if "ted_text" in scores:
        scores["delta_ted"] = scores["ted_text"] - scores["ted_syntax"]
        scores["delta_gm"] = delta_gm(scores["delta_bleu"], scores["delta_ted"])
    return scores
