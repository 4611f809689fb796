"""The generator's rewrites, scored by the teacher. They train the bundled check and the next generator."""

import gzip
import json
import multiprocessing
import os
import random
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import cache, partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from experiments.english_base.labels import Label
from polarized_vae import PolarizedVAE
from polarized_vae.support.devices import resolve_device
from polarized_vae.text.pretrained.check import Check
from polarized_vae.text.pretrained.edits import LEAST_CHANGE, hunks, share_changed, words
from polarized_vae.text.pretrained.forms import NAMED_FORMS
from polarized_vae.text.pretrained.proposals import EXEMPLAR, Attempt, likely_forms, propose, recombined
from polarized_vae.text.pretrained.rewriter import Checked, Rewriter

_PART = 56  # sources in one file
_RECOMBINATIONS = 2
_SURELY_RIGHT, _SURELY_WRONG = 0.1, 2.0  # nats of the teacher's cost
_RIGHT_PER_SOURCE = 3


class Sample(NamedTuple):
    source: str
    output: str
    form: str  # blank if it lacks the form that it was decoded from
    costs: list[float]  # the teacher's: what belongs to no edit, and then each edit's


def sampled(generator: Path, teacher: Path, sources: Sequence[str], folder: Path) -> list[Sample]:
    """Parts that are in `folder` already are kept. Each core has a process, since Python is the slow half."""
    ordered = sorted(sources, key=len)
    parts = {folder / f"{at}.json.gz": ordered[at : at + _PART] for at in range(0, len(ordered), _PART)}
    folder.mkdir(parents=True, exist_ok=True)
    if missing := [file for file in parts if not file.exists()]:
        workers, context = min(os.cpu_count() or 1, 14, len(missing)), multiprocessing.get_context("spawn")
        with ProcessPoolExecutor(workers, context, torch.set_num_threads, (1,)) as pool:
            list(pool.map(partial(_write_part, generator, teacher), missing, map(parts.get, missing)))
    return [Sample(*row) for file in parts for row in json.loads(gzip.decompress(file.read_bytes()))]


@cache
def _rewriter(generator: Path, teacher: Path) -> Rewriter:
    model = PolarizedVAE.from_pretrained(generator)
    return replace(model._medium.rewriter(model._network), check=Check.load(teacher).to(resolve_device()))


def _write_part(generator: Path, teacher: Path, file: Path, sources: list[str]) -> None:
    rows = list(_samples(_rewriter(generator, teacher), sources, random.Random(sources[0])))
    (unfinished := file.with_suffix(".partial")).write_bytes(gzip.compress(json.dumps(rows).encode()))
    unfinished.replace(file)


def _samples(rewriter: Rewriter, sources: list[str], rng: random.Random) -> Iterator[Sample]:
    """About eight for each source, from every way in which the product decodes."""
    exemplars = rewriter.styles(rng.sample(sources, len(sources)))
    attempts = [
        [
            *(Attempt("reworded", rng.uniform(*costs)) for costs in ((0, 1), (1, 2), (2, 4))),
            *(Attempt(form, rng.choice((0, 0, 1))) for form in forms[:2]),
            Attempt(rng.choice(forms[2:5])),
            *(Attempt(form, rng.choice((0, 0, 1, 2))) for form in rng.sample(NAMED_FORMS, 2)),
            Attempt(EXEMPLAR, rng.choice((0, 1)), exemplar),
        ]
        for exemplar, forms in zip(exemplars, likely_forms(rewriter.decoder, sources), strict=True)
    ]
    proposals = propose(rewriter.decoder, sources, attempts)
    with torch.autocast("cuda", torch.bfloat16, enabled=rewriter.check.marks.is_cuda):
        first = rewriter.checked(sources, proposals)
        mixed = [
            recombined(source, [(each.proposal, each.verdict.hunks) for each in own], _RECOMBINATIONS)
            for source, own in zip(sources, first, strict=True)
        ]
        second = rewriter.checked(sources, mixed)
    distinct: dict[tuple[str, str], Checked] = {
        (source, each.proposal.text): each
        for source, *both in zip(sources, second, first, strict=True)
        for own in both
        for each in own
        if words(each.proposal.text) != words(source)
    }
    formed = {
        form: dict(zip(distinct, rewriter.took_form(list(distinct), form), strict=True))
        for form in NAMED_FORMS
    }
    for pair, (proposal, verdict) in distinct.items():
        is_true = formed[proposal.form][pair] if proposal.form in formed else proposal.form != EXEMPLAR
        costs = [max(verdict.cost - sum(verdict.hunks.values()), 0), *verdict.hunks.values()]
        yield Sample(*pair, proposal.form * is_true, [round(cost, 3) for cost in costs])


def self_labels(samples: Iterable[Sample], seed: int = 0) -> Iterator[Label]:
    """For each source, the teacher's surest right rewrites, of different forms, and one that is wrong."""
    rng = random.Random(seed)
    for source, group in groupby(samples, lambda sample: sample.source):
        own = list(group)
        rng.shuffle(own)
        right = {
            each.form: each
            for each in own
            if each.form
            and sum(each.costs) < _SURELY_RIGHT
            and share_changed(source, each.output) >= LEAST_CHANGE
        }
        for each in list(right.values())[:_RIGHT_PER_SOURCE]:
            yield Label(source, each.output, True, each.form)
        for each in [each for each in own if each.form and max(each.costs[1:]) > _SURELY_WRONG][:1]:
            start = hunks(source, each.output)[np.argmax(each.costs[1:])].new_start
            yield Label(source, each.output, False, each.form, len(each.output[:start].split()))
