"""Every score of a system's outputs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from polarized_vae.evaluation.attribute_scores import Goal, Verdict, is_empty, judges_signature
from polarized_vae.evaluation.bootstrap import bootstrap_signature
from polarized_vae.evaluation.guards import measure_guards
from polarized_vae.evaluation.swaps import Swaps
from polarized_vae.evaluation.transfer import score_texts
from polarized_vae.evaluation.tree_distances import tree_distances
from polarized_vae.text.language import is_english

_NOT_ENGLISH = "It is for English, and this text does not look English."


@dataclass
class Scored:
    results: dict[str, Any]
    verdicts: dict[str, Verdict]
    measures: dict[str, np.ndarray] = field(default_factory=dict)  # of each output, to find the worst
    left_out: dict[str, str] = field(default_factory=dict)


def score_swaps(swaps: Swaps, outputs: Sequence[Any], goals: Mapping[str, Goal], seed: int) -> Scored:
    """The scores that outputs of any medium have."""
    verdicts = {name: Verdict.on(goal, outputs) for name, goal in goals.items()}
    results = {
        "pairs": len(outputs),
        "empty_outputs": sum(map(is_empty, outputs)),
        "attributes": {name: verdict.summary(seed) for name, verdict in verdicts.items()},
        "signature": bootstrap_signature(len(outputs), seed),
    }
    return Scored(results, verdicts)


def add_text_scores(
    scored: Scored, swaps: Swaps, outputs: list[str], syntax: str | None, guards: bool, seed: int, device: str
) -> None:
    """BLEU and, for English, the guards and the tree distance to the exemplars of the subspace `syntax`."""
    english = is_english(swaps.texts)
    exemplars = {"syntax" if name == syntax else name: cells for name, cells in swaps.exemplars.items()}
    trees = english and "syntax" in exemplars
    scored.results |= score_texts(swaps.texts, exemplars, outputs, swaps.references, trees=trees, seed=seed)
    if trees:
        scored.measures["ted_text"] = tree_distances(outputs, swaps.texts)
        scored.measures["ted_syntax"] = tree_distances(outputs, exemplars["syntax"])
    elif "syntax" in exemplars:
        scored.left_out["tree distance"] = _NOT_ENGLISH
    if english:
        measured = measure_guards(
            swaps.texts, exemplars.get("syntax"), outputs, pretrained=guards, device=device
        )
        scored.results["guards"] = measured.summary()
        scored.measures |= measured.measures["outputs"]
        scored.left_out |= measured.left_out
    else:
        scored.left_out["every guard"] = _NOT_ENGLISH


def signed(scored: Scored) -> dict[str, Any]:
    judges = [judges_signature(scored.verdicts)] if scored.verdicts else []
    return scored.results | {"signature": " ".join([scored.results["signature"], *judges])}
