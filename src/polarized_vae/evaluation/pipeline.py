"""`evaluate`: files in, every score and the report out."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from polarized_vae.config import MiningConfig
from polarized_vae.data.lines import DEFAULT_ENCODING
from polarized_vae.data.table import Asked
from polarized_vae.errors import ExampleError, InputError
from polarized_vae.evaluation import inputs
from polarized_vae.evaluation.array_reader import ArrayReader
from polarized_vae.evaluation.attribute_scores import Goal
from polarized_vae.evaluation.attributes import Attribute, model_attributes, named_attributes
from polarized_vae.evaluation.examples import Example, choose_examples
from polarized_vae.evaluation.inputs import Files
from polarized_vae.evaluation.judges import Panel
from polarized_vae.evaluation.model_scores import readable, sample_of, score_model
from polarized_vae.evaluation.plots import plot_subspaces
from polarized_vae.evaluation.report import make_report_folder, write_report
from polarized_vae.evaluation.scorable import Scorable
from polarized_vae.evaluation.swap_scores import add_text_scores, score_swaps, signed
from polarized_vae.evaluation.swaps import Swaps
from polarized_vae.evaluation.unavailable import leaving_out
from polarized_vae.model import PolarizedVAE
from polarized_vae.model.hub import BUNDLED
from polarized_vae.recipes import assignments


def evaluate(
    input_file: str | Path | None = None,
    *,
    model: str | Path | Scorable | None = None,
    outputs: str | Path | None = None,
    train_data: Files = (),
    data: Files = (),
    subspaces: Mapping[str, str] | Iterable[str] = (),
    strength: float = 1.0,
    guards: bool = True,
    report: str | Path | None = None,
    seed: int = 0,
    device: str = "auto",
    text_column: str | None = None,
    encoding: str = DEFAULT_ENCODING,
) -> dict[str, Any]:
    """Score a `model` (a folder, a Hub id or the thing itself) or a file of `outputs` on a table of swaps.

    With neither, the bundled model is scored. With `data` and no table, only the model's subspaces are.
    `subspaces` maps names to criteria, for attributes that no model describes. Returns a dict that JSON can
    hold: a score that cannot be computed here is absent, and `left_out` says how to get it. Writes
    `report`/report.html.
    """
    _require_one_job(input_file, model, outputs, data, strength)
    model = BUNDLED if model is None and outputs is None else model
    criteria = dict(subspaces) if isinstance(subspaces, Mapping) else assignments(subspaces, "NAME=CRITERION")
    asked = Asked(text_column, encoding)

    system = PolarizedVAE.from_pretrained(model, device=device) if isinstance(model, str | Path) else model
    training = inputs.read_data(train_data, asked) or inputs.own_training_data(model, asked)
    held_out = inputs.read_data(data, asked)
    swaps, medium = None, getattr(system, "medium", "text")
    attributes = model_attributes(system) | named_attributes(criteria, training)
    if input_file is not None:
        swaps, attributes, medium = inputs.read_task(Path(input_file), asked, system, criteria, training)
    written: list[Any] = (
        inputs.read_written(Path(outputs), swaps, medium, encoding) if outputs and swaps else []
    )
    inputs.require_medium(medium, train_data=training, data=held_out)
    if report is not None:
        make_report_folder(Path(report))

    results: dict[str, Any] = {}
    left_out: dict[str, str] = {}
    examples: tuple[list[Example], list[Example]] = [], []
    if swaps:
        arrays = None if medium == "text" else ArrayReader(training or swaps.corpus(medium))
        goals = _goals(
            swaps, attributes, Panel(training and training.without(swaps.examples()), arrays, seed), left_out
        )
        written = _transfer(system, swaps, strength) if system else written
        scored = score_swaps(swaps, written, goals, seed)
        if medium == "text":
            add_text_scores(
                scored, swaps, written, _syntax_subspace(system, criteria, swaps), guards, seed, device
            )
        results, left_out = signed(scored), left_out | scored.left_out
        if report is not None:
            shown = arrays.shown if arrays else str
            examples = choose_examples(swaps, written, scored.measures, scored.verdicts, shown, seed)
    plots = {}
    if system and (probed := readable(system, held_out) if held_out else swaps and swaps.corpus(medium)):
        sample = sample_of(probed, seed)
        named = [*criteria.values(), *(attribute.criterion for attribute in attributes.values())]
        probes = dict.fromkeys(named, MiningConfig()) | own_criteria(system)
        texts = swaps.texts if swaps else sample.examples
        results |= score_model(system, texts, probed, probes, training.examples if training else None, seed)
        results.setdefault("signature", f"probes|examples:{len(probed)}|seed:{seed}")
        plots = plot_subspaces(system, sample, attributes) if report is not None else {}
    results["left_out"] = left_out | results.get("left_out", {})

    if report is not None:
        name = outputs or (model if isinstance(model, str | Path) else type(model).__name__)
        files = input_file or (data if isinstance(data, str | Path) else ", ".join(map(str, data)))
        title = f"{'The bundled model' if name == BUNDLED else name} on {files}"
        write_report(Path(report), title, results, medium, plots, *examples)
    return results


def own_criteria(model: Scorable) -> dict[str, MiningConfig]:
    """The criteria that a Polarized-VAE was trained with, mined as they were then. A baseline has none."""
    if not isinstance(model, PolarizedVAE):
        return {}
    return {subspace.criterion: subspace.mining for subspace in model.config.subspaces.values()}


def _require_one_job(
    input_file: object, model: object, outputs: object, data: Files, strength: float
) -> None:
    if model is not None and outputs is not None:
        raise InputError("Give one thing to score: a model with --model, or its outputs with --outputs.")
    if outputs is not None and (data or strength != 1):
        raise InputError("--data and --strength are for a model. Drop them, or give --model.")
    if input_file is None and not data:
        raise InputError(
            "There is nothing to score on. Give a table of swaps to --input, or a corpus to --data."
        )


def _goals(
    swaps: Swaps, attributes: Mapping[str, Attribute], panel: Panel, left_out: dict[str, str]
) -> dict[str, Goal]:
    goals = {}
    for name, attribute in attributes.items():
        with leaving_out(f"the attribute {name}", left_out):
            goals[name] = Goal.of(name, attribute, panel.judge(attribute), swaps)
    return goals


def _syntax_subspace(system: Scorable | None, criteria: Mapping[str, str], swaps: Swaps) -> str | None:
    """The swapped subspace that is called syntax, or else one whose criterion is tree."""
    own = system.config.subspaces if isinstance(system, PolarizedVAE) else {}
    criteria = {name: subspace.criterion for name, subspace in own.items()} | dict(criteria)
    shaped = ["syntax", *(name for name, criterion in criteria.items() if criterion == "tree")]
    return next((name for name in shaped if name in swaps.exemplars), None)


def _transfer(model: Any, swaps: Swaps, strength: float) -> list[Any]:
    steering = {"to": swaps.targets, "strength": strength} if swaps.targets or strength != 1 else {}
    try:
        outputs = model.transfer(swaps.texts, **steering, **swaps.exemplars)
    except ExampleError as error:
        raise swaps.at_fault(error.index, f"it {error.fault}") from None
    # As files, outputs carry their own sample rate to the judges.
    return [output if isinstance(output, str) else model.to_bytes(output) for output in outputs]
