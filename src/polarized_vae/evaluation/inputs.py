"""The files of one evaluation, read and checked before any slow work."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from polarized_vae.data import Corpus, held_out_from
from polarized_vae.data.media import medium_of, resolved
from polarized_vae.data.readers.formats import open_table
from polarized_vae.data.rows import STEERING
from polarized_vae.data.table import PATH, TEXT, Asked, column_key
from polarized_vae.evaluation.attributes import (
    Attribute,
    implied_criteria,
    model_attributes,
    named_attributes,
)
from polarized_vae.evaluation.pairs import read_outputs
from polarized_vae.evaluation.scorable import Scorable
from polarized_vae.evaluation.swaps import REFERENCE, Swaps, read_swaps
from polarized_vae.model import PolarizedVAE
from polarized_vae.support.errors import InputError
from polarized_vae.training.run_folder import training_files

logger = logging.getLogger(__name__)

Files = str | Path | Sequence[str | Path]


@dataclass
class Job:
    system: Scorable | None  # None if a file of outputs is scored
    criteria: dict[str, str]  # as the user named them
    training: Corpus | None
    held_out: Corpus | None
    attributes: dict[str, Attribute]
    medium: str
    swaps: Swaps | None = None
    written: list[Any] = field(default_factory=list)


def read_job(
    model: str | Path | Scorable | None,
    input_file: str | Path | None,
    outputs: str | Path | None,
    train_data: Files,
    data: Files,
    criteria: dict[str, str],
    asked: Asked,
    device: str,
) -> Job:
    system = PolarizedVAE.from_pretrained(model, device=device) if isinstance(model, str | Path) else model
    training = _read_data(train_data, asked) or _own_training_data(model, asked)
    attributes = model_attributes(system) | named_attributes(criteria, training)
    job = Job(
        system, criteria, training, _read_data(data, asked), attributes, getattr(system, "medium", "text")
    )
    if input_file is not None:
        job.swaps, job.attributes, job.medium = _read_task(
            Path(input_file), asked, system, criteria, training
        )
        if outputs is not None:
            job.written = _read_written(Path(outputs), job.swaps, job.medium, asked.encoding)
    for flag, corpus in {"--train-data": job.training, "--data": job.held_out}.items():
        if corpus and corpus.medium != job.medium:
            raise InputError(f"{flag} holds {corpus.medium}, and {job.medium} is scored. Give the same kind.")
    return job


def _read_data(files: Files, asked: Asked) -> Corpus | None:
    paths = [Path(file) for file in ([files] if isinstance(files, str | Path) else files)]
    if not paths:
        return None
    corpus, _ = held_out_from(
        paths, text_column=asked.text_column, encoding=asked.encoding, header=asked.header
    )
    return corpus


def _own_training_data(model: object, asked: Asked) -> Corpus | None:
    """The files that a run folder names, if they can still be read."""
    try:
        return _read_data(training_files(model), asked) if isinstance(model, str | Path) else None
    except InputError as error:
        logger.warning("Cannot read what the model was trained on: %s", error)
        return None


def _read_task(
    path: Path, asked: Asked, system: Scorable | None, criteria: Mapping[str, str], training: Corpus | None
) -> tuple[Swaps, dict[str, Attribute], str]:
    """The swaps in the table at `path`, the attributes to judge, and the medium."""
    names = list(system.subspaces if system else dict.fromkeys(["syntax", *criteria]))
    keys = [column_key(name) for name in names]
    asked = asked._replace(others=(*keys, *(STEERING + key for key in keys), REFERENCE))
    table = open_table(path, asked)
    if system:
        attributes = model_attributes(system) | named_attributes(criteria, training)
        paths = getattr(system, "medium", "text") != "text"
    else:
        named = {column_key(name) for name in criteria}
        implied = {k: v for k, v in implied_criteria(table.columns, training).items() if k not in named}
        attributes = named_attributes(implied | dict(criteria), training)
        names += [name for name in implied if name not in names]
        paths = training.medium != "text" if training else PATH in table.columns and TEXT not in table.columns
    swaps = read_swaps(table, asked._replace(others=(*asked.others, *attributes)), names, attributes, paths)
    if unknown := [name for name in swaps.targets if name not in names]:
        raise InputError(
            f"The model has no subspace '{unknown[0]}' to steer. Delete that column of {table.name}."
        )
    medium = medium_of(swaps.texts[0]) if paths else "text"
    if medium is None:
        raise swaps.at_fault(0, "its path names no vector, image or sound file. List such files.")
    return swaps, attributes, medium


def _read_written(path: Path, swaps: Swaps, medium: str, encoding: str) -> list[str]:
    """Outputs that are files are listed as `pvae transfer` prints them, or else from the list's folder."""
    lines = read_outputs(path, len(swaps.texts), encoding)
    if medium == "text":
        return lines
    names = [line.strip() for line in lines]
    return [name if Path(name.partition("#")[0]).is_file() else resolved(name, path.parent) for name in names]
