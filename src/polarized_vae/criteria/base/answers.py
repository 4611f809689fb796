"""Asking a user's function, and checking what it gives."""

import json
import math
from collections.abc import Callable, Iterable
from enum import Enum
from functools import cache
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from polarized_vae import data
from polarized_vae.data import Corpus, Pairs
from polarized_vae.support.errors import InputError


def examples_for_user(corpus: Corpus) -> list[Any]:
    """Texts and paths as they are; vectors, and arrays given in Python, as arrays; rows as dicts."""
    if corpus.medium == "table":
        return list(map(json.loads, corpus.examples))
    if corpus.medium == "text":
        return list(corpus.examples)
    rows_of = cache(lambda file: data.read_vectors(Path(file)))

    def shown(name: str) -> Any:
        if name in corpus.arrays:
            return corpus.arrays[name]
        file, _, row = name.rpartition("#")
        return rows_of(file)[int(row)] if corpus.medium == "vectors" and row.isdigit() else name

    return list(map(shown, corpus.examples))


def ask(name: str, function: Callable[..., Any], *examples: Any) -> Any:
    try:
        return function(*examples)
    except Exception as error:
        error.add_note(f"The criterion of '{name}' raised this on {' and '.join(map(_brief, examples))}.")
        raise


def as_value(name: str, answer: Any) -> str | float | None:
    """A label, a number, or None for a blank."""
    answer = _plain(answer)
    if isinstance(answer, Enum):
        return answer.name
    if isinstance(answer, str | bool):
        return str(answer).strip() or None
    if answer is None or (isinstance(answer, Real) and not math.isinf(answer)):
        return None if answer is None or math.isnan(answer) else float(answer)
    raise _refusal(name, answer, "For one example, give a label (str or bool), a finite number or None")


def as_likeness(name: str, answer: Any) -> float:
    """Higher is more alike; NaN for no answer."""
    answer = _plain(answer)
    if answer is None or (isinstance(answer, Real) and not math.isinf(answer)):
        return math.nan if answer is None else float(answer)
    raise _refusal(name, answer, "For two examples, give a bool, a finite number or None")


def as_pairs(name: str, answers: Iterable[Any], size: int) -> Pairs:
    """Labelled if every likeness is a bool or is left out, and otherwise graded in the column `name`."""
    left, right, likenesses = [], [], []
    for answer in answers:
        pair = tuple(map(_plain, answer)) if isinstance(answer, Iterable) else ()
        if len(pair) not in (2, 3) or not all(isinstance(i, int) and 0 <= i < size for i in pair[:2]):
            raise _refusal(
                name, answer, f"Give (i, j) or (i, j, likeness), with i and j from 0 to {size - 1}"
            )
        left.append(pair[0])
        right.append(pair[1])
        likenesses.append((*pair, True)[2])
    if all(isinstance(likeness, bool) for likeness in likenesses):
        return Pairs.of(left, right, [str(likeness).lower() for likeness in likenesses])
    grades = [as_likeness(name, likeness) for likeness in likenesses]
    return Pairs.of(
        left, right, [""] * len(left), {name: [None if math.isnan(g) else repr(g) for g in grades]}
    )


def as_vectors(name: str, answer: Any, size: int) -> np.ndarray:
    vectors = np.asarray(answer)
    if vectors.ndim != 2 or len(vectors) != size or vectors.dtype.kind not in "biuf":
        raise _refusal(
            name, f"{vectors.dtype} {vectors.shape}", f"Give a 2-D array of numbers with {size} rows"
        )
    if not np.isfinite(vectors).all():
        raise _refusal(name, float(vectors[~np.isfinite(vectors)][0]), "Give vectors of finite numbers")
    return vectors


def _plain(answer: Any) -> Any:
    """Unwraps a scalar of NumPy or torch."""
    return answer.item() if getattr(answer, "ndim", None) == 0 else answer


def _brief(thing: Any) -> str:
    return f"{thing!r:.80}"


def _refusal(name: str, answer: Any, hint: str) -> InputError:
    return InputError(f"The criterion of '{name}' gave {_brief(answer)}. {hint}.")
