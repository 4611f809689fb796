"""From the corpus to the bundled model. Each step is skipped or resumed if its files are in `runs`.

There are two rounds. In each, a generator and a large teacher check learn from the labels so far. The
teacher then scores the generator's rewrites, which train the small check and the next generator.
"""

import csv
import json
import random
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import save
from sklearn.linear_model import LogisticRegression

from experiments.english_base import families, labels
from experiments.english_base.check_training import Schedule, train_check
from experiments.english_base.labels import Label, training_labels
from experiments.english_base.sampling import Sample, sampled, self_labels
from experiments.english_base.sources import practice_sentences, real_sentences
from polarized_vae import train
from polarized_vae.model.folder import CHECKSUMS, CONFIG, WEIGHTS
from polarized_vae.model.hub import DEFAULT
from polarized_vae.support.arithmetic import training_arithmetic
from polarized_vae.support.atomic import write_file
from polarized_vae.support.checksums import checksum
from polarized_vae.support.devices import resolve_device
from polarized_vae.text.pretrained.check import Check

SEED = 0
TEACHER = "cross-encoder/nli-deberta-v3-large@bab4bc7178836f731dcfd18c06ca9def0a137712"
LABELS = {1: "[0-4]", 2: "[0-5]"}  # the files of corpus/labels that each round's checks read
GENERATOR = {
    "training.batch_size": 192,
    "training.learning_rate": 0.0015,
    "training.final_learning_rate": 0.00005,
    "training.epochs": 3,
    "training.validate_every": 10_000,
    "training.dev_examples": 1024,
}
_TEACHING, _DISTILLING = Schedule(2, 96, 4e-4), Schedule(2, 256, 8e-4)
_STUDENT_RANK = 96
_FAMILY_REWRITES = (
    12_000  # shown to the checks, for the good synonyms and moves that the generator seldom finds
)


@dataclass
class Build:
    data: Path
    runs: Path

    @cached_property
    def real(self) -> list[str]:
        return real_sentences(self.data)

    def generator(self, number: int) -> Path:
        out = self.runs / f"generator-{number}"
        if not _is_trained(out):
            pairs = self.generator_pairs(number)
            train_generator(out, pairs, self.generator(number - 1) if number > 1 else None)
        return out

    def generator_pairs(self, number: int) -> list[dict[str, str]]:
        own = training_labels(self.real, LABELS[1])
        own += self_labels(self.samples(number - 1)) if number > 1 else ()
        return [*families.pairs(families.families("train")), *labels.pairs(own)]

    def teacher(self, number: int) -> Path:
        if not (file := self.runs / f"teacher-{number}.safetensors").exists():
            torch.manual_seed(SEED)
            _train(Check(TEACHER), self._check_labels(number), _TEACHING, file)
        return file

    def samples(self, number: int) -> list[Sample]:
        sources = practice_sentences(self.real, LABELS[1], SEED + number)
        return sampled(self.generator(number), self.teacher(number), sources, self.runs / f"samples-{number}")

    def student(self, number: int) -> Path:
        if not (file := self.runs / f"student-{number}.safetensors").exists():
            torch.manual_seed(SEED)
            check = Check.load(self.student(number - 1)) if number > 1 else Check(rank=_STUDENT_RANK)
            _train(check, [*self.samples(number), *self._check_labels(number)], _DISTILLING, file)
        return file

    def _check_labels(self, number: int) -> list[Label]:
        right = [
            Label(source.text, rewrite.text, True)
            for source, *rewrites in families.families("train")
            for rewrite in rewrites
            if rewrite.kind != "free"
        ]
        written = random.Random(SEED + number).sample(right, _FAMILY_REWRITES)
        return [
            *trial_labels(self.data / "labels/train.csv"),
            *training_labels(self.real, LABELS[number]),
            *written,
        ]


def train_generator(
    out: Path, pairs: Iterable[dict[str, str]], initial: Path | None = None, settings: dict | None = None
) -> None:
    data = _pair_file(out.with_suffix(".jsonl"), pairs)
    dev = _pair_file(out.with_suffix(".dev.jsonl"), families.pairs(families.families("dev")))
    start: dict[str, Any] = {"init": initial} if initial else {"recipe": "pretrained"}
    train(data, dev=dev, settings=GENERATOR | (settings or {}), seed=SEED, out=out, resume=True, **start)


def _is_trained(generator: Path) -> bool:
    """It is validated only at its end."""
    return (metrics := generator / "metrics.jsonl").exists() and bool(metrics.read_text())


def _pair_file(file: Path, pairs: Iterable[dict[str, str]]) -> Path:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join(f"{json.dumps(pair)}\n" for pair in pairs), encoding="utf-8")
    return file


def _train(check: Check, examples: Sequence[Label | Sample], schedule: Schedule, file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with training_arithmetic():
        train_check(check.to(resolve_device()), examples, schedule, file.with_suffix(".checkpoint"))
    write_file(file, check.to_bytes(), overwrite=True)


def trial_labels(file: Path) -> list[Label]:
    """Of an earlier generator's rewrites."""
    with file.open(encoding="utf-8", newline="") as stream:
        return [Label(row["source"], row["output"], row["ok"] == "1") for row in csv.DictReader(stream)]


def calibrate(check: Check, features: np.ndarray, right: Sequence[bool]) -> None:
    """`features` are those of `Check.features`, for labelled rewrites that the check was not trained on."""
    fitted = LogisticRegression(C=100).fit(features, right)
    check.calibration = torch.tensor([*fitted.coef_[0], *fitted.intercept_]).float()


def bundle(model: Path) -> None:
    """Half precision is enough for stored adapters, and halves the package."""
    DEFAULT.mkdir(exist_ok=True)
    for name in (CONFIG, "output_tokens.json"):
        shutil.copyfile(model / name, DEFAULT / name)
    with safe_open(model / WEIGHTS, "pt") as stored:
        weights = {name: stored.get_tensor(name).half() for name in stored.keys()}  # noqa: SIM118
        checksums = json.loads(stored.metadata()[CHECKSUMS]) | {WEIGHTS: checksum(weights)}
        (DEFAULT / WEIGHTS).write_bytes(save(weights, {CHECKSUMS: json.dumps(checksums)}))
