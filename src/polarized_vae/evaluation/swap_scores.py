"""Every score of a system's outputs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from polarized_vae.arrays.contents import with_copies
from polarized_vae.evaluation.attribute_scores import Goal, Verdict, is_empty, judges_signature
from polarized_vae.evaluation.inputs import Job
from polarized_vae.evaluation.metrics.guards import measure_guards
from polarized_vae.evaluation.metrics.transfer import score_texts
from polarized_vae.evaluation.metrics.tree_distances import tree_distances
from polarized_vae.evaluation.probes.array_reader import ArrayReader
from polarized_vae.evaluation.probes.judges import JudgeTrainer
from polarized_vae.evaluation.scorable import Scorable
from polarized_vae.evaluation.swaps import Swaps
from polarized_vae.evaluation.unavailable import leaving_out
from polarized_vae.model import PolarizedVAE
from polarized_vae.support.errors import ExampleError
from polarized_vae.text.language import is_english

_NOT_ENGLISH = "It is for English, and this text does not look English."


@dataclass
class Scored:
    swaps: Swaps
    outputs: list[Any]
    shown: Callable[[Any], str]  # an example or an output, for the report
    verdicts: dict[str, Verdict]
    results: dict[str, Any]
    left_out: dict[str, str]
    measures: dict[str, np.ndarray] = field(default_factory=dict)  # of each output, to find the worst


def score_swaps(job: Job, swaps: Swaps, strength: float, guards: bool, seed: int, device: str) -> Scored:
    scored = judge_swaps(job, swaps, strength, seed)
    if job.medium == "text":
        _add_text_scores(scored, _syntax_subspace(job.system, job.criteria, swaps), guards, seed, device)
    return scored


def judge_swaps(job: Job, swaps: Swaps, strength: float, seed: int) -> Scored:
    """Fits the judges first, so that an unknown value is refused before the model writes anything."""
    arrays = None if job.medium == "text" else ArrayReader(job.training or swaps.corpus(job.medium))
    unseen = job.training and job.training.without(
        with_copies(job.training, list(swaps.examples()), swaps.arrays)
    )
    trainer = JudgeTrainer(unseen, arrays, seed)
    goals, left_out = {}, dict[str, str]()
    for name, attribute in job.attributes.items():
        with leaving_out(f"the attribute {name}", left_out):
            goals[name] = Goal.of(name, attribute, trainer.judge(attribute), swaps)

    outputs = _transfer(job.system, swaps, strength) if job.system else job.written
    verdicts = {name: Verdict.on(goal, outputs) for name, goal in goals.items()}
    results = {
        "pairs": len(outputs),
        "empty_outputs": sum(map(is_empty, outputs)),
        "attributes": {name: verdict.summary() for name, verdict in verdicts.items()},
        "signature": judges_signature(verdicts, seed) if verdicts else "",
    }
    return Scored(swaps, outputs, arrays.shown if arrays else str, verdicts, results, left_out)


def _add_text_scores(scored: Scored, syntax: str | None, guards: bool, seed: int, device: str) -> None:
    """BLEU and, for English, the guards and the tree distance to the exemplars of the subspace `syntax`."""
    swaps, outputs = scored.swaps, scored.outputs
    english = is_english(swaps.texts)
    exemplars = {"syntax" if name == syntax else name: cells for name, cells in swaps.exemplars.items()}
    trees = english and "syntax" in exemplars
    judges = scored.results["signature"]
    scored.results |= score_texts(swaps.texts, exemplars, outputs, swaps.references, trees=trees, seed=seed)
    scored.results["signature"] = f"{scored.results['signature']} {judges}".rstrip()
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


def _syntax_subspace(system: Scorable | None, criteria: Mapping[str, str], swaps: Swaps) -> str | None:
    """The swapped subspace that is called syntax, or else one whose criterion is tree."""
    own = system.config.subspaces if isinstance(system, PolarizedVAE) else {}
    criteria = {name: subspace.criterion for name, subspace in own.items()} | dict(criteria)
    shaped = ["syntax", *(name for name, criterion in criteria.items() if criterion == "tree")]
    return next((name for name in shaped if name in swaps.exemplars), None)


def _transfer(model: Any, swaps: Swaps, strength: float) -> list[Any]:
    steering = {"to": swaps.targets, "strength": strength} if swaps.targets or strength != 1 else {}
    try:
        exemplars = {name: swaps.inputs(cells) for name, cells in swaps.exemplars.items()}
        outputs = model.transfer(swaps.inputs(swaps.texts), **steering, **exemplars)
    except ExampleError as error:
        raise swaps.at_fault(error.index, f"it {error.fault}") from None
    # As files, outputs carry their own sample rate to the judges.
    return [output if isinstance(output, str) else model.to_bytes(output) for output in outputs]
