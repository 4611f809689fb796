"""What a finished run says about its model."""

import logging
import math
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from polarized_vae.config import Config
from polarized_vae.criteria import mine_for_dev
from polarized_vae.criteria.mining.relation import Relation
from polarized_vae.evaluation.attributes import model_attributes, named_attributes
from polarized_vae.evaluation.drawn_swaps import draw_swaps
from polarized_vae.evaluation.inputs import Job
from polarized_vae.evaluation.report.formats import formatted
from polarized_vae.evaluation.swap_scores import Scored, judge_swaps
from polarized_vae.evaluation.verdict.figures import PROBED, has_values, verdict_of
from polarized_vae.evaluation.verdict.reading import Encoded
from polarized_vae.evaluation.verdict.wording import verdict_table
from polarized_vae.model import PolarizedVAE, inference
from polarized_vae.support.progress import progress, silenced
from polarized_vae.text.language import is_english
from polarized_vae.training.dataset import Dataset, Split
from polarized_vae.training.run_state import RunState

logger = logging.getLogger(__name__)

# So that a verdict takes seconds.
_SWAPS = 150
_PRETRAINED_SWAPS = 50  # for each subspace: with a dozen, chance decides the findings
_JUDGED_TEXTS = 10_000
_MOST_MINED = 10_000  # dev examples that are all encoded, for the relations that were mined on them

_EARLY = 0.4  # of the run's steps
_FEW_EXAMPLES = 5000
_SHOWN = 2


def give_verdict(model: PolarizedVAE, dataset: Dataset, state: RunState, out: Path | None) -> str:
    """Logs it, and returns it as Markdown for the card, which quotes no example."""
    with progress("Judging the model", None), silenced():
        scored = _scored_swaps(model, dataset)
        fitting = _encoded(model, dataset.train, PROBED) if has_values(model, dataset.dev.corpus) else None
        dev, relations = _dev(model, dataset.dev)
        verdict = verdict_of(model, fitting, dev, relations, scored)
    if overfitted(state.history, state.best_step):
        text = (
            f"It overfitted early: dev was best at step {state.best_step:,} of {state.step:,}, and that "
            "model is kept. More examples will help, and more steps will not."
        )
        verdict["findings"].append({"kind": "weak", "text": text})
    table = verdict_table({"verdict": verdict})
    note = "\n".join([table.note, *(f"- {line}" for line in _advice(model, dataset, state, verdict))])
    shown = [formatted(table, "text")] * bool(table.rows)
    logger.info("%s", "\n".join([*_samples(model, scored), "", table.title, *shown, note]))
    if failed := [own["subspace"] for own in verdict["findings"] if own["kind"] == "failed"]:
        logger.warning("On dev, this model is no better than doing nothing for '%s'.", failed[0])
    if out:
        logger.info("Next:\n  %s", "\n  ".join(map(shlex.join, _commands(model, dataset, scored, out))))
    return "\n\n".join([f"## {table.title}", *[formatted(table, "markdown")] * bool(table.rows), note])


def overfitted(history: Sequence[dict[str, Any]], best_step: int | None) -> bool:
    """Whether dev was best early, while the training loss went on falling."""
    best = next((row for row in history if row["step"] == best_step), None)
    last = history[-1]
    return bool(best and best["step"] <= _EARLY * last["step"] and last["train_loss"] < best["train_loss"])


def _sample(count: int, most: int) -> np.ndarray:
    return np.sort(np.random.default_rng(0).permutation(count)[:most])


def _encoded(model: PolarizedVAE, split: Split, most: int) -> Encoded:
    rows = _sample(len(split), most)
    inputs = split.inputs.select(rows)
    posteriors = {name: inference.posterior(model._network, name, inputs) for name in model.subspaces}
    return Encoded(split.corpus.select(rows), posteriors)


def _dev(model: PolarizedVAE, dev: Split) -> tuple[Encoded, dict[str, Relation]]:
    if len(dev) <= _MOST_MINED:
        return _encoded(model, dev, len(dev)), dev.relations
    sample = _encoded(model, dev, _MOST_MINED)
    return sample, mine_for_dev(model.config.subspaces, sample.corpus)


def _scored_swaps(model: PolarizedVAE, dataset: Dataset) -> Scored | None:
    if not model.values:
        return None
    most = _JUDGED_TEXTS if model.medium == "text" else PROBED
    training = dataset.train.corpus.select(_sample(len(dataset.train), most))
    own = {name: each.criterion for name, each in model.config.subspaces.items()}
    functions = {name: criterion for name, criterion in own.items() if criterion.startswith("custom:")}
    attributes = model_attributes(model) | named_attributes(functions, training)
    count = min(_PRETRAINED_SWAPS * len(model.values), _SWAPS) if model.config.pretrained else _SWAPS
    swaps = draw_swaps(model.config, dataset.dev.corpus, training, attributes, count, 0)
    job = Job(model, {}, training, None, attributes, model.medium)
    return judge_swaps(job, swaps, 1.0, 0) if swaps else None


def _samples(model: PolarizedVAE, scored: Scored | None) -> list[str]:
    """The first swaps, unpicked: a judge that counts words cannot see broken grammar."""
    if scored is None or model.medium != "text":
        return []
    return [
        f"A swap of {name}, judged {judged.note(row)}\n  {scored.swaps.texts[row]}\n  {scored.outputs[row]}"
        for name, judged in scored.verdicts.items()
        for row in np.flatnonzero(judged.goal.source != judged.goal.wanted)[:_SHOWN].tolist()
    ]


def _longer(config: Config, state: RunState) -> str:
    """The flags of a run three times as long, which a limit of time would cut short."""
    steps, minutes = f"--max-steps {3 * state.step}", math.ceil(3.5 * state.seconds / 60)
    return (
        f"{steps} --max-minutes {minutes}" if minutes > (config.training.max_minutes or math.inf) else steps
    )


def _advice(model: PolarizedVAE, dataset: Dataset, state: RunState, verdict: dict[str, Any]) -> list[str]:
    kinds, advice = {own["kind"] for own in verdict["findings"]}, []
    poor, count = kinds & {"failed", "weak"}, len(dataset.train)
    if poor and state.best_step == state.step:
        advice.append(f"Dev was still improving at the last step. Try {_longer(model.config, state)}.")
    edits_labels = model.config.edits and any(own.labelled for own in model.config.subspaces.values())
    if poor and edits_labels and count <= _FEW_EXAMPLES and is_english(dataset.train.corpus.examples):
        advice.append(f"It learned its English from {count:,} examples. Try --recipe pretrained.")
    if "unjudged" in kinds:
        advice.append("Give a few hundred examples to --dev, with the columns or pairs of the training data.")
    return advice


def _commands(model: PolarizedVAE, dataset: Dataset, scored: Scored | None, out: Path) -> list[list[str]]:
    examples, using = dataset.dev.corpus.examples, ["--model", str(out)]
    commands = [["pvae", "evaluate", *using, "--report", "report"]]
    if dataset.dev.corpus.arrays:  # these are in no file
        return commands
    saving = ["--out", "swapped.csv" if model.features else "swapped"] * (model.medium != "text")
    if scored and scored.swaps.targets:
        name, values = next(iter(scored.swaps.targets.items()))
        value = values[0] if isinstance(model.values[name][0], str) else repr(float(values[0]))
        return [
            ["pvae", "transfer", "--to", f"{name}={value}", *using, *saving, *_last(scored.swaps.texts[0])],
            *commands,
        ]
    if model.config.decodes and len(model.subspaces) > 1:
        take = f"{model.subspaces[-1]}={examples[-1]}"
        return [["pvae", "transfer", "--take", take, *using, *saving, *_last(examples[0])], *commands]
    return [["pvae", "encode", *using, *_last(examples[0])], *commands]


def _last(example: str) -> list[str]:
    return ["--"] * example.startswith("-") + [example]
