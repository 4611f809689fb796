"""From the corpus to the bundled model. Each step is skipped or resumed if its files are in `runs`."""

import csv
import json
import random
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import save
from sklearn.linear_model import LogisticRegression

from experiments.english_base import families, labels
from experiments.english_base.check_training import train_check
from experiments.english_base.labels import Label, training_labels
from polarized_vae import PolarizedVAE, train
from polarized_vae.model.folder import CHECKSUMS, CONFIG, WEIGHTS
from polarized_vae.model.hub import DEFAULT
from polarized_vae.support.arithmetic import training_arithmetic
from polarized_vae.support.checksums import checksum
from polarized_vae.text.pretrained.check import Check

SEED = 0
_ONE_PASS = {"training.epochs": 1, "training.validate_every": 10_000, "training.dev_examples": 256}
_FIRST_PASS = {"training.final_learning_rate": 0.0003}
_AFTER_LABELS = {"training.learning_rate": 0.0006, "training.final_learning_rate": 0.00002}
_FAMILY_REWRITES = 4000  # shown to the check, for the good synonyms and moves that the generator seldom finds


def pair_file(file: Path, pairs: Iterable[dict[str, str]]) -> Path:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join(f"{json.dumps(pair)}\n" for pair in pairs), encoding="utf-8")
    return file


def train_on_families(out: Path, every: int = 1, settings: dict | None = None) -> PolarizedVAE:
    """One pass over every `every`th training family."""
    data = pair_file(out.with_suffix(".jsonl"), families.pairs(families.families("train")[::every]))
    settings = _ONE_PASS | _FIRST_PASS | (settings or {})
    return train(data, dev=_dev(out), recipe="pretrained", settings=settings, seed=SEED, out=out, resume=True)


def train_on_labels(out: Path, initial: Path, labelled: Sequence[Label]) -> PolarizedVAE:
    """Another pass, with the generator's own rewrites too: towards the right ones, away from the wrong."""
    pairs = [*families.pairs(families.families("train")), *labels.pairs(labelled)]
    data, settings = pair_file(out.with_suffix(".jsonl"), pairs), _ONE_PASS | _AFTER_LABELS
    return train(data, dev=_dev(out), init=initial, settings=settings, seed=SEED, out=out, resume=True)


def _dev(out: Path) -> Path:
    return pair_file(out.with_name("dev.jsonl"), families.pairs(families.families("dev")))


def trial_labels(file: Path) -> list[Label]:
    """Of an earlier generator's rewrites."""
    with file.open(encoding="utf-8", newline="") as stream:
        return [Label(row["source"], row["output"], row["ok"] == "1") for row in csv.DictReader(stream)]


def check_passes(real: Sequence[str], trial: list[Label]) -> list[list[Label]]:
    """Each pass takes in the labels that the one before it helped to choose."""
    right = [
        Label(source.text, rewrite.text, True)
        for source, *rewrites in families.families("train")
        for rewrite in rewrites
        if rewrite.kind != "free"
    ]
    return [
        trial + training_labels(real, "1"),
        training_labels(real, "[23]") + random.Random(SEED).sample(right, _FAMILY_REWRITES),
        training_labels(real),
    ]


def trained_check(runs: Path, passes: Sequence[Sequence[Label]]) -> Check:
    torch.manual_seed(SEED)
    check = Check()
    with training_arithmetic():
        for number, labelled in enumerate(passes):
            train_check(check, labelled, runs / f"check-{number}.safetensors", seed=SEED + number)
    return check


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
