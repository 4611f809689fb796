"""The figures of `english-base`. Those that need reading raise `Unread` until their outputs have labels."""

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from experiments.english_base.building import calibrate
from experiments.english_base.readings import Readings
from polarized_vae import Candidate, PolarizedVAE
from polarized_vae.text.pretrained.check import Check
from polarized_vae.text.pretrained.edits import LEAST_CHANGE, share_changed
from polarized_vae.text.pretrained.proposals import Attempt, likely_forms, propose

COUNT = 5
THRESHOLDS = np.round(np.linspace(0, 1, 101), 2).tolist()
_HELD_ON_DEV = 0.04  # the wrong share: under the 5% that is promised, since dev is small


def everyday(folder: Path, split: str) -> tuple[list[str], list[str]]:
    """The domains and the sentences."""
    with (folder / f"{split}.csv").open(encoding="utf-8", newline="") as stream:
        rows = list(csv.DictReader(stream))
    return [row["domain"] for row in rows], [row["text"] for row in rows]


def shown(candidate: Candidate, least: float = 0.0) -> str | None:
    return None if candidate.reason or (candidate.confidence or 0) < least else candidate.text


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


def calibrated_curve(
    check: Check, readings: Readings, texts: Sequence[str], found: Sequence[Sequence[Candidate]]
) -> list[dict[str, float]]:
    """Fits the check's calibration to these candidates, and gives the curve of the first ones under it."""
    rewrites = [
        (text, each) for text, own in zip(texts, found, strict=True) for each in own if not each.reason
    ]
    features = np.array([Check.features(each.scores) for _, each in rewrites])
    calibrate(check, features, [readings.is_right(text, each.text) for text, each in rewrites])
    again = [
        [each if each.reason else each._replace(confidence=check.confidence(each.scores)) for each in own]
        for own in found
    ]
    return curve(readings, texts, [max(own, key=lambda each: each.confidence) for own in again])


def only_paraphrases(model: PolarizedVAE, texts: Sequence[str]) -> list[str | None]:
    return [shown(own[0]) for own in model.paraphrase(texts, count=1)]


def in_fp32() -> PolarizedVAE:
    """A backbone that counts as trained is never converted to 8 bits."""
    model = PolarizedVAE.from_pretrained()
    model._network.decoder.backbone.has_trained = model._medium.check.backbone.has_trained = True
    return model


def unchecked(model: PolarizedVAE, texts: Sequence[str]) -> list[str | None]:
    """Of the generator's own proposals that change enough, the one whose edits surprise it least."""
    decoder, found = model._network.decoder, []
    attempts = [
        [*(Attempt("reworded", cost) for cost in (0, 1, 2, 3)), *map(Attempt, own[:2])]
        for own in likely_forms(decoder, texts)
    ]
    for text, own in zip(texts, propose(decoder, texts, attempts), strict=True):
        changed = [each for each in own if share_changed(text, each.text) >= LEAST_CHANGE]
        found.append(min(changed, key=lambda each: each.surprise).text if changed else None)
    return found
