"""Bad output can raise ΔGM. These scores say whether the outputs are still sentences about the text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from polarized_vae.evaluation.metrics.alignment import require_aligned
from polarized_vae.evaluation.metrics.content import measure_content
from polarized_vae.evaluation.metrics.fluency import FLUENCY_MODEL, perplexities
from polarized_vae.evaluation.metrics.meaning import MEANING_MODEL, embeddings
from polarized_vae.evaluation.unavailable import leaving_out
from polarized_vae.support.cache import cached, fingerprint

Columns = dict[str, list[str]]


@dataclass(frozen=True)
class Guards:
    measures: dict[str, dict[str, np.ndarray]]  # by column, then by measure: [pairs]
    left_out: dict[str, str]

    def summary(self) -> dict[str, Any]:
        figures = {
            column: {
                name: float(np.median(values) if name == "perplexity" else np.mean(values))
                for name, values in measures.items()
            }
            for column, measures in self.measures.items()
        }
        return {**figures, "left_out": self.left_out}


def score_guards(
    texts: Sequence[str], exemplars: Sequence[str], outputs: Sequence[str], *, device: str = "auto"
) -> dict[str, Any]:
    """The guards of the `outputs`, and of the real `text` and `syntax` columns scored in their place.

    Each has `perplexity`, `cosine_text`, `cosine_syntax`, `content_precision`, `content_recall` and
    `repeats`. A guard whose model cannot be had is absent, and `left_out` says how to get it.
    """
    return measure_guards(texts, exemplars, outputs, device=device).summary()


def measure_guards(
    texts: Sequence[str],
    exemplars: Sequence[str] | None,
    outputs: Sequence[str],
    *,
    pretrained: bool = True,
    device: str = "auto",
) -> Guards:
    """The guards pair by pair. Without `pretrained`, only those that need no model."""
    require_aligned(texts, exemplars=exemplars, outputs=outputs)
    columns = {"outputs": list(outputs), "text": list(texts)} | (
        {"syntax": list(exemplars)} if exemplars else {}
    )
    guards = Guards({name: measure_content(texts, column) for name, column in columns.items()}, left_out={})
    if not pretrained:
        guards.left_out.update(dict.fromkeys(("fluency", "meaning"), "Run without --no-guards to get it."))
        return guards
    with leaving_out("fluency", guards.left_out):
        for name, values in _apply(partial(perplexities, device=device), FLUENCY_MODEL, columns).items():
            guards.measures[name]["perplexity"] = values
    with leaving_out("meaning", guards.left_out):
        vectors = _apply(partial(embeddings, device=device), MEANING_MODEL, columns)
        for name in columns:
            for target in list(columns)[1:]:
                guards.measures[name][f"cosine_{target}"] = (vectors[name] * vectors[target]).sum(axis=1)
    return guards


def _apply(measure: Callable[[list[str]], np.ndarray], model: str, columns: Columns) -> dict[str, np.ndarray]:
    """`measure` of every column. The inputs are the same for every system, so theirs are cached."""

    def remembered(sentences: list[str]) -> np.ndarray:
        return cached("guards", fingerprint(model, sentences), lambda: {"values": measure(sentences)})[
            "values"
        ]

    inputs = (columns["text"], columns.get("syntax"))
    return {name: (remembered if column in inputs else measure)(column) for name, column in columns.items()}
