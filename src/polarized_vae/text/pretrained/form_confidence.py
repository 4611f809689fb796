"""The confidence in a rewrite whose form was asked for.

The check learnt from rewrites that nobody asked for, so it doubts most clefts and changes of length. Each
form therefore has a calibration of its own, which `make english-base ARGS=calibrate_forms` fits on dev.
"""

import json
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import torch

from polarized_vae.text.pretrained.check import Check
from polarized_vae.text.pretrained.decoder import PretrainedDecoder
from polarized_vae.text.pretrained.forms import FORMS, WAY_BACK
from polarized_vae.text.pretrained.likelihood import token_surprises
from polarized_vae.text.pretrained.proposals import form_scores
from polarized_vae.text.pretrained.sentences import token_ids

CALIBRATIONS = Path(__file__).with_name("form_confidence.json")

_LEAST_SUITED = -10.0  # a log probability


class FormEvidence:
    """The generator's own view of one source's rewrites.

    It reads each one whole, and so notices what the check misses: a part that an edit should have changed,
    as in "Can you tell me how far is it?"
    """

    def __init__(self, decoder: PretrainedDecoder, source: str, form: str) -> None:
        self._decoder, self._source, self._form = decoder, source, form
        self._known: dict[str, dict[str, float]] = {}

    def of(self, rewrites: Sequence[str]) -> list[dict[str, float]]:
        if new := [text for text in rewrites if text not in self._known]:
            self._known |= dict(zip(new, self._read(new), strict=True))
        return [self._known[text] for text in rewrites]

    @cached_property
    def _suitability(self) -> float:
        return float(form_scores(self._decoder, [self._source])[0, FORMS.index(self._form)])

    @torch.no_grad()
    def _read(self, rewrites: list[str]) -> list[dict[str, float]]:
        decoder, count = self._decoder, len(rewrites)
        source, *others = token_ids(decoder.tokenizer, [self._source, *rewrites])
        places = decoder.places[[FORMS.index(self._form), FORMS.index(WAY_BACK[self._form])]]
        prompt = decoder.prompt(
            places.new_zeros(2 * count, decoder.meaning_size),
            places.repeat_interleave(count, 0),
            decoder.remember([source] * count + others),
        )
        found = token_surprises(decoder, prompt, [(*ids, decoder.end) for ids in others + [source] * count])
        return [
            {
                "suitability": self._suitability,
                "whole_surprise": sum(there),
                "peak_surprise": max(there),
                "peak_surprise_back": max(back),
            }
            for there, back in zip(found[:count], found[count:], strict=True)
        ]


def form_features(scores: Mapping[str, float]) -> list[float]:
    return [
        *Check.features(scores),
        *np.log1p([scores["check_cost"], scores["whole_surprise"]]).tolist(),
        max(scores["suitability"], _LEAST_SUITED),
        *(scores[name] for name in ("peak_surprise", "peak_surprise_back", "changed")),
    ]


def form_confidence(form: str, scores: Mapping[str, float]) -> float:
    return calibrated(_calibrations()[form], scores)


def calibrated(calibration: Sequence[float], scores: Mapping[str, float]) -> float:
    return float(1 / (1 + np.exp(-np.dot(calibration, [*form_features(scores), 1]))))


@cache
def _calibrations() -> dict[str, list[float]]:
    return json.loads(CALIBRATIONS.read_bytes())
