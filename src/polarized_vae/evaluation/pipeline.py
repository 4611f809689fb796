"""`evaluate`: files in, every score and the report out."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from polarized_vae.config import MiningConfig
from polarized_vae.data import Corpus, read_corpus
from polarized_vae.data.lines import DEFAULT_ENCODING
from polarized_vae.errors import InputError
from polarized_vae.evaluation.examples import choose_examples
from polarized_vae.evaluation.guards import measure_guards
from polarized_vae.evaluation.model_scores import score_model
from polarized_vae.evaluation.pairs import TransferPairs, read_outputs, read_pairs
from polarized_vae.evaluation.plots import plot_subspace
from polarized_vae.evaluation.report import make_report_folder, write_report
from polarized_vae.evaluation.scorable import Scorable, posterior_means
from polarized_vae.evaluation.transfer import score_transfer
from polarized_vae.model import PolarizedVAE
from polarized_vae.model.folder import BUNDLED
from polarized_vae.training.run_folder import training_files

logger = logging.getLogger(__name__)

Files = str | Path | Sequence[str | Path]


def evaluate(
    input_file: str | Path,
    *,
    model: str | Path | Scorable | None = None,
    outputs: str | Path | None = None,
    train_data: Files = (),
    data: Files = (),
    guards: bool = True,
    report: str | Path | None = None,
    seed: int = 0,
    device: str = "auto",
    encoding: str = DEFAULT_ENCODING,
) -> dict[str, Any]:
    """Score a `model` (a folder, a Hub id or the thing itself) or a file of `outputs` on a file of pairs.

    With neither, the bundled model is scored.
    Returns the keys of `score_transfer`, `guards`, and for a model those of `score_model`. A score that
    cannot be computed here is absent, and `left_out` says how to get it. Writes `report`/report.html.
    """
    if model is not None and outputs is not None:
        raise InputError("Give one thing to score: a model with --model, or its outputs with --outputs.")
    if model is None and outputs is None:
        model = BUNDLED
    if outputs is not None and (train_data or data):
        raise InputError("--train-data and --data are for scores of a model. Drop them, or give --model.")

    # Every file is read before the slow part, so that a refusal comes at once.
    pairs = read_pairs(Path(input_file), encoding)
    written = read_outputs(Path(outputs), pairs, encoding) if outputs is not None else []
    system = PolarizedVAE.from_pretrained(model, device=device) if isinstance(model, str | Path) else model
    training_text = _read(train_data, encoding).examples if train_data else _own_training_text(model)
    probed = _read(data, encoding) if data else pairs.corpus()
    if report is not None:
        make_report_folder(Path(report))

    if system is not None:
        written = _transfer(system, pairs)
    results = {
        **score_transfer(pairs.texts, pairs.exemplars, written, pairs.references, seed=seed),
        "pairs": len(written),
        "empty_outputs": sum(not output.strip() for output in written),
    }
    measured = measure_guards(pairs.texts, pairs.exemplars, written, pretrained=guards, device=device)
    results["guards"] = measured.summary()
    if system is not None:
        results |= score_model(system, pairs.texts, probed, own_criteria(system), training_text, seed)
    results["left_out"] = measured.left_out | results.get("left_out", {})

    if report is not None:
        codes = {} if system is None else posterior_means(system.posteriors(pairs.texts))
        plots = {name: plot_subspace(means, pairs.texts) for name, means in codes.items()}
        examples = choose_examples(pairs, written, measured.measures["outputs"], seed)
        name = outputs or (model if isinstance(model, str | Path) else type(model).__name__)
        title = f"{'The bundled model' if name == BUNDLED else name} on {input_file}"
        write_report(Path(report), title, results, plots, *examples)
    return results


def own_criteria(model: Scorable) -> dict[str, MiningConfig]:
    """The criteria that a Polarized-VAE was trained with, mined as they were then. A baseline has none."""
    if not isinstance(model, PolarizedVAE):
        return {}
    return {subspace.criterion: subspace.mining for subspace in model.config.subspaces.values()}


def _read(files: Files, encoding: str) -> Corpus:
    paths = [files] if isinstance(files, str | Path) else files
    return read_corpus([Path(path) for path in paths], encoding=encoding)


def _own_training_text(model: object) -> list[str] | None:
    """The sentences of the files that a run folder names, if they can still be read."""
    if not isinstance(model, str | Path) or not (files := training_files(model)):
        return None
    try:
        return read_corpus(files).examples
    except InputError as error:
        logger.warning("Cannot read what the model was trained on: %s", error)
        return None


def _transfer(model: Scorable, pairs: TransferPairs) -> list[str]:
    if "syntax" not in model.subspaces:
        raise InputError(
            f"Transfer is scored on the subspace syntax, but this model has {', '.join(model.subspaces)}. "
            "Run `pvae transfer` with the subspace you mean, and score what it writes with --outputs."
        )
    return model.transfer(pairs.texts, syntax=pairs.exemplars)
