"""The files of one evaluation, read and checked before any slow work."""

import logging
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from polarized_vae.arrays.contents import with_copies
from polarized_vae.data import Corpus, Source, held_out_from
from polarized_vae.data.features import with_features
from polarized_vae.data.lines import DEFAULT_ENCODING
from polarized_vae.data.media import medium_of, resolved
from polarized_vae.data.readers.formats import open_table
from polarized_vae.data.readers.memory import table_of
from polarized_vae.data.rows import STEERING
from polarized_vae.data.run_record import dev_data, training_data
from polarized_vae.data.system_files import composed, read_outputs
from polarized_vae.data.table import PATH, TEXT, Asked, column_key
from polarized_vae.evaluation.attributes import (
    Attribute,
    implied_criteria,
    model_attributes,
    named_attributes,
)
from polarized_vae.evaluation.scorable import Scorable
from polarized_vae.evaluation.swaps import REFERENCE, Swaps, read_swaps
from polarized_vae.model import PolarizedVAE
from polarized_vae.support.errors import InputError

logger = logging.getLogger(__name__)

_FILE_NAME = re.compile(r"\S+\.\w+")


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
    input_file: Source | None,
    outputs: str | Path | None,
    train_data: Source,
    data: Source,
    criteria: dict[str, str],
    asked: Asked,
    device: str,
) -> Job:
    system = PolarizedVAE.from_pretrained(model, device=device) if isinstance(model, str | Path) else model
    trained_on, reading = training_data(model) if isinstance(model, str | Path) else ([], {})
    asked = asked._replace(text_column=asked.text_column or reading.get("text_column"))
    features = getattr(system, "features", ())
    training, held_out = _read_data(train_data, asked, features), _read_data(data, asked, features)
    bare = input_file is None and held_out is None
    own = _own_training_data(trained_on, reading, features) if bare or training is None else None
    training, held_out = training or own, _own_dev_data(model, own, features) if bare else held_out
    if input_file is None and training and held_out and training.medium == held_out.medium:
        training = training.without(with_copies(training, held_out.examples, held_out.arrays)) or None
    named = named_attributes(criteria, training or held_out) if input_file is None else {}
    attributes = model_attributes(system) | named
    job = Job(system, criteria, training, held_out, attributes, getattr(system, "medium", "text"))
    if input_file is not None:
        job.swaps, job.attributes, job.medium = _read_task(input_file, asked, system, criteria, training)
        if outputs is not None:
            job.written = _read_written(Path(outputs), job.swaps, job.medium, asked.encoding)
    for flag, corpus in {"--train-data": job.training, "--data": job.held_out}.items():
        if corpus and corpus.medium != job.medium:
            raise InputError(f"{flag} holds {corpus.medium}, and {job.medium} is scored. Give the same kind.")
    return job


def is_given(source: Source | None) -> bool:
    return source is not None and not (isinstance(source, list | tuple) and not source)


def files_of(source: Any) -> list[Path]:
    """Empty for data in memory. Unlike in `train`, a list may name its files as strings."""
    if isinstance(source, str | os.PathLike):
        return [Path(source)]
    listed = source if isinstance(source, list | tuple) else ()
    return list(map(Path, listed)) if all(map(_names_a_file, listed)) else []


def _names_a_file(item: Any) -> bool:
    if isinstance(item, str):
        return item == "-" or bool(_FILE_NAME.fullmatch(item)) or os.path.isfile(item)  # noqa: PTH113 (never raises)
    return isinstance(item, os.PathLike)


def _read_data(source: Source, asked: Asked, features: Sequence[str]) -> Corpus | None:
    if not is_given(source):
        return None
    corpus, _ = held_out_from(
        files_of(source) or source,
        text_column=asked.text_column,
        encoding=asked.encoding,
        header=asked.header,
        features=features,
    )
    return with_features(corpus, features)


def _own_training_data(
    files: list[Path], reading: Mapping[str, Any], features: Sequence[str]
) -> Corpus | None:
    """The files that a run folder names, read as in training, if they can still be read."""
    try:
        encoding, header = reading.get("encoding", DEFAULT_ENCODING), reading.get("header")
        return _read_data(files, Asked(reading.get("text_column"), encoding, header=header), features)
    except InputError as error:
        logger.warning("Cannot read what the model was trained on: %s", error)
        return None


def _own_dev_data(model: object, training: Corpus | None, features: Sequence[str]) -> Corpus:
    if dev := isinstance(model, str | Path) and dev_data(model, training, features):
        return dev
    raise InputError(
        "There is nothing to score on: this model does not name its dev data here. "
        "Give held-out examples to --data, or a table of swaps to --input."
    )


def _read_task(
    source: Source,
    asked: Asked,
    system: Scorable | None,
    criteria: Mapping[str, str],
    training: Corpus | None,
) -> tuple[Swaps, dict[str, Attribute], str]:
    """The swaps in the table `source`, the attributes to judge, and the medium."""
    names = list(system.subspaces if system else dict.fromkeys(["syntax", *criteria]))
    keys = [column_key(name) for name in names]
    asked = asked._replace(others=(*keys, *(STEERING + key for key in keys), REFERENCE))
    table = (
        open_table(Path(source), asked) if isinstance(source, str | os.PathLike) else table_of(source, asked)
    )
    if table.arrays:
        raise InputError(
            "A table of swaps names its examples by their paths. Save the arrays, and list those."
        )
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
        return list(map(composed, lines))
    return [name if Path(name.partition("#")[0]).is_file() else resolved(name, path.parent) for name in lines]
