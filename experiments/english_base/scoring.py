"""The figures of `english-base`. Those that need reading raise `Unread` until their outputs have labels."""

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from experiments.english_base.readings import Readings
from polarized_vae import Candidate, PolarizedVAE

COUNT = 5
THRESHOLDS = np.round(np.linspace(0, 1, 101), 2).tolist()
_HELD_ON_DEV = 0.04  # the wrong share: a point under the 5% that is promised, since dev is small


def everyday(folder: Path, split: str) -> tuple[list[str], list[str]]:
    """The domains and the sentences."""
    with (folder / f"{split}.csv").open(encoding="utf-8", newline="") as stream:
        rows = list(csv.DictReader(stream))
    return [row["domain"] for row in rows], [row["text"] for row in rows]


def shown(candidate: Candidate, least: float = 0.0) -> str | None:
    return None if candidate.reason or (candidate.confidence or 0) < least else candidate.text


def firsts(model: PolarizedVAE, texts: Sequence[str]) -> list[Candidate]:
    """The first paraphrases, of any confidence."""
    return [own[0] for own in model.paraphrase(texts, count=1, min_confidence=0)]


def curve(readings: Readings, texts: Sequence[str], found: Sequence[Candidate]) -> list[dict[str, float]]:
    points = []
    for least in THRESHOLDS:
        kinds = [readings.kind(text, shown(own, least)) for text, own in zip(texts, found, strict=True)]
        shares = {kind: kinds.count(kind) / len(kinds) for kind in ("usable", "wrong")}
        points.append({"threshold": least} | shares)
    return points


def chosen_threshold(points: Sequence[dict[str, float]]) -> float:
    return next(point["threshold"] for point in points if point["wrong"] <= _HELD_ON_DEV)


def by_domain(
    readings: Readings, domains: Sequence[str], texts: Sequence[str], outputs: Sequence[str | None]
) -> dict[str, Any]:
    rows = {name: [row for row, own in enumerate(domains) if own == name] for name in sorted(set(domains))}
    return {
        name: readings.shares([texts[row] for row in own], [outputs[row] for row in own])
        for name, own in rows.items()
    }


def of_several(readings: Readings, texts: Sequence[str], found: Sequence[Sequence[Candidate]]) -> dict:
    """Mean numbers of each kind among a text's candidates, which are distinct."""
    kinds = [readings.kind(text, shown(each)) for text, own in zip(texts, found, strict=True) for each in own]
    return {kind: kinds.count(kind) / len(texts) for kind in ("usable", "wrong")}
