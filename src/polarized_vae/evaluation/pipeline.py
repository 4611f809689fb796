"""`evaluate`: files in, every score and the report out."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from polarized_vae.config import MiningConfig
from polarized_vae.criteria import custom_criteria, with_import
from polarized_vae.data import Corpus, Source
from polarized_vae.data.lines import DEFAULT_ENCODING
from polarized_vae.data.table import Asked
from polarized_vae.evaluation.comparison import compared, named_models
from polarized_vae.evaluation.drawn_swaps import draw_swaps
from polarized_vae.evaluation.inputs import Job, files_of, is_given, read_job
from polarized_vae.evaluation.model_scores import require_readable, sample_of, score_model
from polarized_vae.evaluation.report.examples import choose_examples
from polarized_vae.evaluation.report.page import make_report_folder, write_report
from polarized_vae.evaluation.report.plots import Plot, plot_subspaces
from polarized_vae.evaluation.scorable import Scorable, inputs_of
from polarized_vae.evaluation.swap_scores import score_swaps
from polarized_vae.evaluation.verdict.figures import verdict_on
from polarized_vae.model import PolarizedVAE
from polarized_vae.model.hub import DEFAULT
from polarized_vae.recipes import assignments
from polarized_vae.support.cache import fingerprint
from polarized_vae.support.devices import default_device
from polarized_vae.support.errors import InputError
from polarized_vae.syntax.words import too_long

logger = logging.getLogger(__name__)

Model: TypeAlias = str | Path | Scorable

_DRAWN = 300  # swaps


def evaluate(
    input_file: Source | None = None,
    *,
    model: Model | Sequence[Model] | Mapping[str, Model] | None = None,
    outputs: str | Path | None = None,
    train_data: Source = (),
    data: Source = (),
    subspaces: Mapping[str, Any] | Iterable[str] = (),
    strength: float = 1.0,
    guards: bool = True,
    report: str | Path | None = None,
    seed: int = 0,
    device: str = "auto",
    text_column: str | None = None,
    encoding: str = DEFAULT_ENCODING,
    header: bool | None = None,
) -> dict[str, Any]:
    """Score a `model` (a folder, a Hub id or the thing itself) or a file of `outputs` on a table of swaps.

    With neither, the bundled model is scored. With no table, swaps are drawn from `data` or else from the
    run's own dev data, and there is a `verdict`. Data is whatever `train` takes. `subspaces` maps names to
    criteria or to your own functions, for attributes that no model describes. Returns a dict that JSON can
    hold: a score that cannot be computed here is absent, and `left_out` says how to get it. Writes
    `report`/report.html. For a list or a dict of models, it holds each one's results in `models`, and their
    `summary`.
    """
    _require_one_job(input_file, model, outputs, data, strength)
    if isinstance(model, Sequence | Mapping) and not isinstance(model, str):
        if report is not None:
            raise InputError("A report is of one model. Drop --report, or give one --model.")
        if any(
            Path("-") in files_of(source) or isinstance(source, Iterator)
            for source in (input_file, train_data, data)
        ):
            raise InputError(
                "Each model reads the data anew, so it cannot be a stream. Give a file or a list."
            )
        by_model = {}
        for label, one in named_models(model).items():
            logger.info("Scoring %s.", label)
            by_model[label] = evaluate(
                input_file,
                model=one,
                train_data=train_data,
                data=data,
                subspaces=subspaces,
                strength=strength,
                guards=guards,
                seed=seed,
                device=device,
                text_column=text_column,
                encoding=encoding,
                header=header,
            )
        return compared(by_model)
    model = DEFAULT if model is None and outputs is None else model
    asked = Asked(text_column, encoding, header=header)
    with custom_criteria(subspaces) as named, default_device(device):
        given = assignments(named or (), "NAME=CRITERION")
        criteria = {name: with_import(name, criterion) for name, criterion in given.items()}
        job = read_job(model, input_file, outputs, train_data, data, criteria, asked, device)
        if job.system and job.held_out:
            require_readable(job.system, job.held_out)
        if report is not None:
            make_report_folder(Path(report))
        judged = job.system if isinstance(job.system, PolarizedVAE) and not job.swaps else None
        swaps = job.swaps
        if judged and job.held_out:
            swaps = draw_swaps(judged.config, job.held_out, job.training, job.attributes, _DRAWN, seed)
        scored = score_swaps(job, swaps, strength, guards, seed, device) if swaps else None
        results, plots = (
            _score_subspaces(job, job.system, seed, report is not None) if job.system else ({}, {})
        )
        if judged and job.held_out:
            fitting = job.training and _fitting(judged, job.training, seed)
            results["held_out"] = fingerprint(job.held_out.examples)
            results["verdict"] = verdict_on(judged, fitting, sample_of(job.held_out, seed), scored, seed)
    if scored:
        left_out = scored.left_out | results.get("left_out", {})
        results = scored.results | results | {"signature": scored.results["signature"], "left_out": left_out}

    if report is not None:
        name = outputs or (model if isinstance(model, str | Path) else type(model).__name__)
        files = ", ".join(map(str, files_of(data if input_file is None else input_file))) or "held-out data"
        title = f"{'The bundled model' if name == DEFAULT else name} on {files}"
        examples = choose_examples(scored, seed) if scored else ([], [])
        write_report(Path(report), title, results, job.medium, plots, *examples)
    return results


def own_criteria(model: Scorable) -> dict[str, MiningConfig]:
    """The criteria that a Polarized-VAE was trained with, mined as they were then. A baseline has none."""
    if not isinstance(model, PolarizedVAE):
        return {}
    return {subspace.criterion: subspace.mining for subspace in model.config.subspaces.values()}


def _require_one_job(
    input_file: object, model: object, outputs: object, data: Source, strength: float
) -> None:
    if model is not None and outputs is not None:
        raise InputError("Give one thing to score: a model with --model, or its outputs with --outputs.")
    if outputs is not None and (is_given(data) or strength != 1):
        raise InputError("--data and --strength are for a model. Drop them, or give --model.")
    if input_file is None and not is_given(data) and model is None:
        raise InputError(
            "There is nothing to score on. Give a table of swaps to --input, or a corpus to --data."
        )


def _fitting(model: PolarizedVAE, training: Corpus, seed: int) -> Corpus:
    """A sample of the examples that the model can read, for the probes to learn from."""
    sample = sample_of(training, seed)
    if sample.medium != "text":
        return sample
    limit = model.config.text.max_words
    return sample.select(row for row, text in enumerate(sample.examples) if not too_long(text, limit))


def _score_subspaces(
    job: Job, model: Scorable, seed: int, plot: bool
) -> tuple[dict[str, Any], dict[str, Plot]]:
    if job.held_out:
        probed = job.held_out
    else:
        assert job.swaps
        probed = job.swaps.corpus(job.medium)
    sample = sample_of(probed, seed)
    named = [*job.criteria.values(), *(attribute.criterion for attribute in job.attributes.values())]
    criteria = dict.fromkeys(named, MiningConfig()) | own_criteria(model)
    texts = job.swaps.texts if job.swaps else inputs_of(sample)
    scores = score_model(
        model, texts, probed, criteria, job.training.examples if job.training else None, seed
    )
    scores["signature"] = f"probes|examples:{len(probed)}|seed:{seed}"
    return scores, plot_subspaces(model, sample, job.attributes) if plot else {}
