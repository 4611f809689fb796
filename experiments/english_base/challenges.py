"""Scores on the model-written sentences in `challenges/`."""

import csv
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics.pairwise import paired_cosine_distances

from experiments.english_base.readings import Readings
from polarized_vae import Decoding, PolarizedVAE

_PASSIVE = "The parcel was weighed by a clerk."


def read_challenge(name: str) -> list[dict[str, str]]:
    with (Path(__file__).with_suffix("") / f"{name}.tsv").open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))


def score_spans(model: PolarizedVAE, rows: list[dict[str, str]]) -> dict[str, Any]:
    """Against the spans that each row lists, not those that the product finds, and with no threshold."""
    texts, sampled = [row["text"] for row in rows], Decoding(temperature=1.0, seed=0)
    ways = [
        model.paraphrase(texts, count=3, min_confidence=0),
        model.candidates(texts, syntax=_PASSIVE, count=1, min_confidence=0, decoding=sampled),
    ]
    outputs = [[each.text for way in ways for each in way[at] if not each.reason] for at in range(len(rows))]
    broken = [
        [row["text"], text]
        for row, own in zip(rows, outputs, strict=True)
        for text in own
        if any(text.count(span) != row["text"].count(span) for span in row["spans"].split(" || "))
    ]
    return {
        "sentences": len(rows),
        "rewritten": sum(map(bool, outputs)),
        "outputs": sum(map(len, outputs)),
        "broken": broken,
    }


def negation_share(vectors: list[np.ndarray]) -> float:
    """Of queries, their paraphrases and their opposites: how often the paraphrase is the nearer."""
    queries, same, opposite = vectors
    return float(np.mean(paired_cosine_distances(queries, same) < paired_cosine_distances(queries, opposite)))


def negation_columns() -> list[list[str]]:
    rows = read_challenge("negation")
    return [[row[name] for row in rows] for name in ("query", "same", "opposite")]


def form_question(row: dict[str, str]) -> str:
    """What stands for the source in the second reading, which asks only whether the output has the form."""
    return f"[{row['form']}] {row['text']}"


def score_forms(
    rows: list[dict[str, str]], outputs: list[str | None], readings: Readings, formed: Readings
) -> dict[str, Any]:
    """Where a form applies, the share that have it and are usable; elsewhere, the share unchanged."""
    scores: dict[str, dict[str, list[bool]]] = {}
    for row, text in zip(rows, outputs, strict=True):
        own, kind = scores.setdefault(row["form"], defaultdict(list)), readings.kind(row["text"], text)
        if row["applies"] == "1":
            own["usable"].append(kind == "usable" and formed.is_right(form_question(row), text))
            own["wrong"].append(kind == "wrong")
        else:
            own["unchanged"].append(text is None)
    return {form: {name: float(np.mean(hits)) for name, hits in own.items()} for form, own in scores.items()}
