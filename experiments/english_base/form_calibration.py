"""The confidence in a form that was asked for: fitted to labelled dev rewrites, and scored on them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from experiments.english_base.challenges import read_challenge
from experiments.english_base.readings import Readings
from polarized_vae import PolarizedVAE
from polarized_vae.text.pretrained.form_confidence import calibrated, form_features
from polarized_vae.text.pretrained.forms import LENGTHS, NAMED_FORMS
from polarized_vae.text.pretrained.screening import reason_to_leave
from polarized_vae.text.spans import Protected

THRESHOLDS = (0.5, 0.7, 0.75, 0.8)
_LABELLED = 3  # of a sentence's rewrites
_KINDS = {"1": "applies", "0": "does_not_apply"}


def dev_rows(form: str, real: Sequence[str]) -> list[tuple[str, str]]:
    """The kind and the text of each."""
    own = [
        (_KINDS[row["applies"]], row["text"]) for row in read_challenge("forms-dev") if row["form"] == form
    ]
    return own + [("real", text) for text in real]


def best_rewrites(model: PolarizedVAE, form: str, rows: Sequence[tuple[str, str]]) -> list[dict[str, Any]]:
    """From the search for one rewrite, of any confidence."""
    rewriter, limit = model._medium.rewriter(model._network), model.config.text.max_words
    found = []
    for kind, text in rows:
        own = Protected(text)
        if reason_to_leave(text, own.masked, limit) or rewriter.detector(form).present([own.masked])[0]:
            continue
        found += [
            {"form": form, "kind": kind, "source": text, "text": each.text, "scores": each.scores}
            for each in rewriter.paraphrases([own], 1, 0, form)[0][:_LABELLED]
        ]
    return found


def fitted(rewrites: Sequence[dict[str, Any]], readings: Readings) -> dict[str, list[float]]:
    """The constructions share their weights, and each has its own intercept."""
    calibrations = {}
    for forms in (*([form] for form in LENGTHS), [form for form in NAMED_FORMS if form not in LENGTHS]):
        own = [each for each in rewrites if each["form"] in forms]
        features = [form_features(each["scores"]) + [each["form"] == form for form in forms] for each in own]
        right = [readings.is_right(each["source"], each["text"]) for each in own]
        (found,) = LogisticRegression(C=10, fit_intercept=False, max_iter=1000).fit(features, right).coef_
        shared, intercepts = np.split(found.round(3), [-len(forms)])
        calibrations |= {form: [*shared, each] for form, each in zip(forms, intercepts, strict=True)}
    return calibrations


def shares(
    rewrites: Sequence[dict[str, Any]],
    readings: Readings,
    calibrations: dict[str, list[float]],
    real: Sequence[str],
) -> dict[str, Any]:
    """By threshold, form and kind of sentence: the shares whose first rewrite is usable, and is wrong."""
    table = pd.DataFrame(rewrites).assign(
        confidence=[calibrated(calibrations[own["form"]], own["scores"]) for own in rewrites],
        read=[readings.kind(own["source"], own["text"]) for own in rewrites],
    )
    first = table.loc[table.groupby(["form", "kind", "source"])["confidence"].idxmax()]

    def of(least: float, form: str, kind: str) -> dict[str, float]:
        shown = first[(first["confidence"] >= least) & (first["form"] == form) & (first["kind"] == kind)]
        total = sum(own == kind for own, _ in dev_rows(form, real))
        return {name: (shown["read"] == name).sum() / total for name in ("usable", "wrong")}

    return {
        str(least): {
            form: {kind: of(least, form, kind) for kind in ("applies", "real")} for form in NAMED_FORMS
        }
        for least in THRESHOLDS
    }
