"""`train`: data in, a model out."""

import logging
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import torch

from polarized_vae.cache import cache_folder, noting_entries
from polarized_vae.config import Config
from polarized_vae.data import Corpus, read_corpus, read_sentences
from polarized_vae.errors import InputError
from polarized_vae.model import PolarizedVAE
from polarized_vae.model import folder as model_folder
from polarized_vae.progress import narrated
from polarized_vae.proximity import proximity_named
from polarized_vae.recipes import parse_settings, resolve_config
from polarized_vae.training.dataset import Dataset, prepare
from polarized_vae.training.loop import Run, new_network
from polarized_vae.training.objective import Objective
from polarized_vae.training.run_folder import CHECKPOINT, RunFolder
from polarized_vae.training.team import join_team

logger = logging.getLogger(__name__)

Source = str | os.PathLike[str] | Iterable[str] | Iterable[os.PathLike[str]] | Corpus


def train(
    data: Source,
    *,
    recipe: str | None = None,
    config: str | Path | None = None,
    subspaces: Mapping[str, str] | Iterable[str] | None = None,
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
    verbose: bool = True,
) -> PolarizedVAE:
    """Trains a model, and returns it as it was when it did best on dev.

    `data`, `dev` and `exclude` each take a file, a list of `Path`s, or a list of sentences. `subspaces` maps
    names to criteria, and `settings` maps dotted keys to values; both are laid over `recipe`, or over the
    YAML file `config`. With `out`, the model, its metrics and a checkpoint are kept there as training goes.

    Refuses, with an `InputError` and before any training: unreadable data, a bad setting, a criterion that
    finds no positives, and an `out` that holds a model (unless `overwrite` or `resume` is set).
    """
    shortcuts = {"training.max_steps": max_steps, "training.max_minutes": max_minutes, "training.seed": seed}
    changes = parse_settings(settings) | {key: value for key, value in shortcuts.items() if value is not None}
    resolved = resolve_config(recipe, Path(config) if config else None, subspaces, changes)
    for subspace in resolved.subspaces.values():
        proximity_named(subspace.proximity)
    if resume and (overwrite or out is None):
        raise InputError(
            "Resuming goes on with the run in --out. Give that folder, and do not ask to overwrite it."
        )
    sources = [None if source is None else _listed(source) for source in (data, dev, exclude)]
    files = [item for item in sources[0] if isinstance(item, Path)] if isinstance(sources[0], list) else []

    with ExitStack() as stack:
        team = stack.enter_context(join_team(device))
        stack.enter_context(narrated(verbose and team.leads))
        stack.enter_context(training_arithmetic())
        kept = out if team.leads else None
        folder = RunFolder(Path(kept or stack.enter_context(tempfile.TemporaryDirectory())))
        mined: list[str] = []

        def get_ready() -> Dataset:
            stack.enter_context(folder.claimed(resume=resume, overwrite=overwrite))
            with noting_entries(mined):
                return _dataset(sources, resolved, text_column, encoding)

        def best_model() -> PolarizedVAE:
            return PolarizedVAE.from_pretrained(folder.path, device=str(team.device))

        dataset = team.leader_first(get_ready, {cache_folder(): mined, folder.path: [CHECKPOINT] * resume})
        run = Run(Objective(new_network(dataset, resolved)), dataset, resolved, folder, team, resume)
        folder.record_sources(files)
        run.finish()
        if kept:
            logger.info("The best model on dev is in %s.", kept)
        return team.leader_first(best_model, {folder.path: model_folder.PARTS})


@contextmanager
def training_arithmetic() -> Iterator[None]:
    """Flushes denormals, which slow a CPU many times over, and leaves the caller's random state alone."""
    torch.set_flush_denormal(True)
    try:
        with torch.random.fork_rng(devices=[]):
            yield
    finally:
        torch.set_flush_denormal(False)


def _listed(source: Source) -> Corpus | list[Path]:
    if isinstance(source, Corpus):
        return source
    if isinstance(source, str | os.PathLike):
        return [Path(source)]
    items = list(source)
    files = [Path(item) for item in items if isinstance(item, os.PathLike)]
    texts = [item for item in items if isinstance(item, str)]
    if len(items) not in (len(files), len(texts)):
        raise InputError("A list of data must hold only sentences (str) or only files (pathlib.Path).")
    return files or Corpus.from_texts(texts)


def _dataset(sources: list[Any], config: Config, text_column: str | None, encoding: str) -> Dataset:
    def corpus(source: Corpus | list[Path]) -> Corpus:
        if isinstance(source, Corpus):
            return source
        return read_corpus(source, text_column=text_column, encoding=encoding)

    def sentences(source: Corpus | list[Path] | None) -> list[str]:
        if isinstance(source, list):
            return read_sentences(source, text_column=text_column, encoding=encoding)
        return source.examples if source else []

    data, dev, exclude = sources
    held_out = None if dev is None else corpus(dev)
    # A dev table's exemplars and references are not validated on, but must not be trained on either.
    beside_dev = set(sentences(dev)) - set(sentences(held_out))
    return prepare(corpus(data), held_out, [*sentences(exclude), *beside_dev], config)
