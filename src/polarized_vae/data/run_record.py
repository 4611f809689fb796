"""`run.json`: what a run read, so that it can be evaluated with no further arguments."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from polarized_vae.data.corpus import Corpus
from polarized_vae.data.features import with_features
from polarized_vae.data.sources import held_out_from
from polarized_vae.support.cache import fingerprint
from polarized_vae.support.errors import InputError
from polarized_vae.support.local_paths import from_alias, to_alias

SOURCES = "run.json"
_READING = ("text_column", "encoding", "header")


def aliases(files: Sequence[Path]) -> list[str]:
    return [str(to_alias(file.resolve())) for file in files]


def held_out_record(corpus: Corpus, dev: Corpus) -> dict[str, Any]:
    """Where in `corpus` the examples of `dev` are. It holds none of their words."""
    rows = {example: row for row, example in enumerate(corpus.examples)}
    return {"rows": [rows[example] for example in dev.examples], "of": _stamp(corpus)}


def training_data(folder: str | Path) -> tuple[list[Path], dict[str, Any]]:
    """The files that a run was trained on, and the options of `corpus_from` that they were read with.

    Both are empty for a folder that does not say, or another user's.
    """
    record = _record(folder)
    return (files, _reading(record)) if (files := _files(record.get("data"))) else ([], {})


def dev_data(folder: str | Path, training: Corpus | None, features: Sequence[str] = ()) -> Corpus | None:
    """The run's dev file, or the part of `training` that it held out. Refuses data that has changed."""
    record = _record(folder)
    if files := _files(record.get("dev")):
        return with_features(held_out_from(files, **_reading(record), features=features)[0], features)
    if not isinstance(held_out := record.get("held_out"), dict) or training is None:
        return None
    if held_out.get("of") != _stamp(training):
        raise InputError(
            f"The data that {folder} was trained on has changed, so the examples that it held out are not "
            "known. Give other examples that it has not seen with --data."
        )
    return training.select(held_out["rows"])


def _stamp(corpus: Corpus) -> str:
    """The names of files depend on the working folder."""
    return fingerprint(corpus.examples if corpus.medium == "text" else len(corpus))


def _record(folder: str | Path) -> dict[str, Any]:
    try:
        return dict(json.loads((Path(folder).expanduser() / SOURCES).read_bytes()))
    except (OSError, RuntimeError, ValueError, TypeError):
        return {}


def _reading(record: dict[str, Any]) -> dict[str, Any]:
    given = record.get("reading")
    return {key: given[key] for key in _READING if isinstance(given, dict) and key in given}


def _files(stored: Any) -> list[Path]:
    """A folder that was received may name any path, so only an alias that this user made is followed."""
    try:
        names = list(map(Path, stored))
    except TypeError:
        return []
    files = [from_alias(name) for name in names if not name.anchor]
    return files if len(files) == len(names) and all(map(Path.is_absolute, files)) else []
