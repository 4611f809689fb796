"""`train`: data in, a model out."""

import logging
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from polarized_vae.arrays.contents import with_copies
from polarized_vae.config import Config
from polarized_vae.criteria.custom import custom_criteria
from polarized_vae.data import Source, corpus_from, held_out_from
from polarized_vae.data.features import feature_names, only, with_features
from polarized_vae.data.run_record import aliases, held_out_record
from polarized_vae.model import PolarizedVAE
from polarized_vae.model import folder as model_folder
from polarized_vae.model.card import with_verdict
from polarized_vae.model.config_paths import alias_entries
from polarized_vae.recipes import parse_settings
from polarized_vae.support.arithmetic import training_arithmetic
from polarized_vae.support.cache import cache_folder, noting_entries
from polarized_vae.support.devices import default_device, resolve_device
from polarized_vae.support.errors import InputError
from polarized_vae.support.progress import narrated
from polarized_vae.training.attributes import with_values
from polarized_vae.training.callbacks import Callback, Callbacks
from polarized_vae.training.checkpoint import begun_with
from polarized_vae.training.dataset import Dataset, prepare
from polarized_vae.training.erasure import add_erasers
from polarized_vae.training.fine_tuning import Initial
from polarized_vae.training.loop import Run, new_network
from polarized_vae.training.objective import Objective
from polarized_vae.training.plan import Plan
from polarized_vae.training.process_group import join_process_group
from polarized_vae.training.run_folder import CHECKPOINT, RunFolder
from polarized_vae.training.run_state import RunState
from polarized_vae.training.suggestions import suggest_pretrained
from polarized_vae.training.temporary_folder import temporary_folder

logger = logging.getLogger(__name__)

_TRIAL_STEPS, _TRIAL_SECONDS = 150, 60  # a run with less of both only tries a command out


def train(
    data: Source,
    *,
    recipe: str | None = None,
    config: str | Path | None = None,
    init: str | Path | None = None,
    backbone: str | Path | None = None,
    subspaces: Mapping[str, Any] | Iterable[str] | None = None,
    features: str | Sequence[str] | None = None,
    settings: Mapping[str, Any] | Iterable[str] | None = None,
    dev: Source | None = None,
    exclude: Source | None = None,
    out: str | Path | None = None,
    max_steps: int | None = None,
    max_minutes: float | None = None,
    seed: int | None = None,
    device: str = "auto",
    resume: bool = False,
    overwrite: bool = False,
    text_column: str | None = None,
    encoding: str = "utf-8-sig",
    header: bool | None = None,
    callbacks: Callback | Iterable[Callback] = (),
    verbose: bool = True,
) -> PolarizedVAE:
    """Trains a model, and returns it as it was when it did best on dev, with a verdict in its card.

    `data`, `dev` and `exclude` each take a file, a list of `Path`s, of sentences or of dicts, an array, a
    DataFrame or a Hugging Face dataset. `subspaces` maps names to criteria, or to your own functions or
    objects, and `settings` maps dotted keys to values. Both are laid over `recipe`, over the YAML file
    `config`, or over the model `init` that is to be fine-tuned ("english" is the bundled one). Without any of
    those, the recipe follows the data. `backbone` is the pretrained model of the recipe `embeddings` or
    `pretrained`, and `features` are the columns to read of a table of numbers.
    With `out`, the model, its metrics and a checkpoint are kept there.
    Without it, a run that is stopped is kept in a temporary folder, which a warning names.
    Each of `callbacks` gets the metrics and the model after every validation, and True stops the run.

    Refuses, with an `InputError` and before any training: unreadable data, a bad setting, a criterion that
    finds no positives, and an `out` that holds a model (unless `overwrite` or `resume` is set).
    """
    shortcuts = {"training.max_steps": max_steps, "training.max_minutes": max_minutes, "training.seed": seed}
    changes = parse_settings(settings) | {key: value for key, value in shortcuts.items() if value is not None}
    changes |= {"backbone": backbone} if backbone else {}
    if resume and (overwrite or out is None):
        raise InputError(
            "Resuming goes on with the run in --out. Give that folder, and do not ask to overwrite it."
        )
    if init and (recipe or config or backbone):
        raise InputError(
            "--init takes its settings from the model. Drop --recipe, --config or --backbone, and use --set."
        )
    if init and out and Path(init).resolve() == Path(out).resolve():
        raise InputError("--out would replace the model that --init starts from. Choose another folder.")
    reading: dict[str, Any] = {"text_column": text_column, "encoding": encoding, "header": header}

    with ExitStack() as stack:
        followers = stack.enter_context(closing(Callbacks(callbacks)))
        group = join_process_group(device)
        stack.enter_context(narrated(verbose and group.is_leader))
        stack.enter_context(training_arithmetic(group.device))
        initial, named = Initial.read(init) if init else None, stack.enter_context(custom_criteria(subspaces))
        plan = Plan(
            recipe, Path(config) if config else None, named, changes, initial.config if initial else None
        )
        plan = replace(plan, features=_features(features, initial))
        kept = out if group.is_leader else None
        home = Path(kept or stack.enter_context(temporary_folder(keep_unfinished=group.is_leader)))
        folder = RunFolder(home, resume=resume, overwrite=overwrite)
        mined: list[str] = []
        folder.reading = reading

        def get_ready() -> tuple[Dataset, Config]:
            stack.enter_context(folder.claimed())
            begun = begun_with(folder.checkpoint) if resume else {}
            with noting_entries(mined), default_device(str(group.device)):
                return _prepared(data, dev, exclude, reading, replace(plan, begun_with=begun), initial)

        def best_model() -> PolarizedVAE:
            model = PolarizedVAE.from_pretrained(
                home, device=str(group.device), proximities=plan.own.proximities
            )
            if group.is_leader:
                _conclude(model, dataset, run.state, folder, Path(kept) if kept else None)
            return model

        sent = {cache_folder(): mined, folder.path: [CHECKPOINT] * resume}
        dataset, resolved = group.run_leader_first(get_ready, sent)
        network = new_network(dataset, resolved)
        network.use_proximities(plan.own.proximities)
        if initial:
            initial.copy_into(network, resolved)
        if group.device.type == "mps":  # which does not suit every network
            group = replace(group, device=resolve_device(device, network))
        run = Run(Objective(network), dataset, resolved, folder, group, resume, followers)
        folder.sources = _files(data)
        folder.dev = {"held_out": dataset.held_out} if dev is None else {"dev": aliases(_files(dev))}
        run.finish()
        group.run_on_leader(folder.finish)
        if kept:
            logger.info("The best model on dev is in %s.", kept)
        entries = alias_entries(resolved) if group.is_leader else []
        return group.run_leader_first(best_model, {home: model_folder.every_file(), cache_folder(): entries})


def _conclude(
    model: PolarizedVAE, dataset: Dataset, state: RunState, folder: RunFolder, out: Path | None
) -> None:
    if state.step < _TRIAL_STEPS and state.seconds < _TRIAL_SECONDS:
        logger.info("So short a run gets no verdict. `pvae evaluate --model FOLDER` gives one.")
        return
    try:
        from polarized_vae.training.verdict import give_verdict  # slow to import

        verdict = give_verdict(model, dataset, state, out)
    except Exception as error:  # of a user's function, say: it must not cost them the model
        logger.warning("The model is trained, but could not be judged: %r", error)
        return
    model._card = with_verdict(model._card or b"", verdict)
    folder.record_card(model._card)


def _prepared(
    data: Source,
    dev: Source | None,
    exclude: Source | None,
    reading: dict[str, Any],
    plan: Plan,
    initial: Initial | None,
) -> tuple[Dataset, Config]:
    corpus = corpus_from(data, **reading, features=plan.features)
    config = plan.config(corpus)
    features = config.table.features if config.table else ()
    corpus, reading = with_features(corpus, features), reading | {"features": features}
    if not (plan.recipe or plan.file or initial):
        suggest_pretrained(corpus, config)
    excluded, arrays, held_out = list[str](), {}, None
    if exclude is not None and not (isinstance(exclude, list | tuple) and not exclude):
        unwanted, excluded = held_out_from(exclude, **reading)
        arrays = unwanted.arrays
    if dev is not None:
        # A dev table's exemplars and references are not validated on, but must not be trained on either.
        held_out, sentences = held_out_from(dev, **reading)
        excluded, arrays = excluded + sentences, arrays | held_out.arrays
        held_out = with_features(held_out, features)
    excluded = [only(example, features) for example in excluded]
    excluded = list(set(with_copies(corpus, excluded, arrays)) - set(held_out.examples if held_out else ()))
    dataset = prepare(corpus, held_out, excluded, config, initial.codec if initial else None)
    if dev is None:
        dataset = replace(dataset, held_out=held_out_record(corpus, dataset.dev.corpus))
    dataset, config = with_values(dataset, config)
    add_erasers(dataset, config, with_dev=dev is None)
    return initial.inherited_by(dataset, config) if initial else dataset, config


def _features(given: str | Sequence[str] | None, initial: Initial | None) -> tuple[str, ...]:
    if initial and given is not None:
        raise InputError("--init takes its features from the model. Drop --features.")
    return initial.config.table.features if initial and initial.config.table else feature_names(given)


def _files(source: Source) -> list[Path]:
    """The paths among the data; none if it was given in memory."""
    items = [Path(source)] if isinstance(source, str | os.PathLike) else source
    listed = items if isinstance(items, list | tuple) else []
    return [Path(item) for item in listed if isinstance(item, os.PathLike) and str(item) != "-"]
