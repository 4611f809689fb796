"""From the corpus to the bundled model. Each step is skipped or resumed if its files are in `runs`."""

import copy
import csv
import json
import random
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import save
from sklearn.linear_model import LogisticRegression

from experiments.english_base import families, labels
from experiments.english_base.check_training import train_check
from experiments.english_base.families import Family
from experiments.english_base.labels import Label, training_labels
from polarized_vae import PolarizedVAE, train
from polarized_vae.model.folder import CARD, CHECKSUMS, WEIGHTS
from polarized_vae.model.hub import DEFAULT
from polarized_vae.support.arithmetic import training_arithmetic
from polarized_vae.support.checksums import checksum
from polarized_vae.text.pretrained.check import Check

SEED = 0
_ONE_PASS = {"training.epochs": 1, "training.validate_every": 10_000, "training.dev_examples": 256}
_FIRST_PASS = {"training.final_learning_rate": 0.0003}
_LATER_PASS = {"training.learning_rate": 0.0006, "training.final_learning_rate": 0.00002}
_AVERAGED_PASSES = 3  # of the check. On dev, their mean ranks better than the last alone
_AGENTLESS = re.compile(r"((?:The|An?|My|Our|Your) \w+(?: \w+)?) (was|were) (\w+ed)((?: (?!by)\w+){0,5}\.)")
_ROLE_CHANGES = 120
_NEGATION_WEIGHT = 1.5  # of the learned semantic features. On dev, more costs STS-B and gains little


def train_generator(
    out: Path, pairs: Iterable[dict[str, str]], initial: Path | None = None, settings: dict | None = None
) -> PolarizedVAE:
    """One pass."""
    data = _pair_file(out.with_suffix(".jsonl"), pairs)
    dev = _pair_file(out.with_name("dev.jsonl"), families.pairs(families.families("dev")))
    start: dict[str, Any] = {"init": initial} if initial else {"recipe": "pretrained"}
    settings = _ONE_PASS | (_LATER_PASS if initial else _FIRST_PASS) | (settings or {})
    return train(data, dev=dev, settings=settings, seed=SEED, out=out, resume=True, **start)


def _pair_file(file: Path, pairs: Iterable[dict[str, str]]) -> Path:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join(f"{json.dumps(pair)}\n" for pair in pairs), encoding="utf-8")
    return file


def generator_passes(real: Sequence[str]) -> list[list[dict[str, str]]]:
    """Families, and then the generator's own rewrites too: towards the right ones, away from the wrong."""
    first, second = families.families("train", "1"), families.families("train", "2")
    negative = [family for family in first if families.affirmed(family[0].text)]
    return [
        [*families.pairs(first)],
        [*families.pairs(first), *labels.pairs(training_labels(real, "[12]"))],
        [*families.pairs(second + negative[::2]), *labels.pairs(training_labels(real, "[034]"))],
    ]


def trained_generator(runs: Path, passes: Sequence[Sequence[dict[str, str]]]) -> PolarizedVAE:
    for number, pairs in enumerate(passes, 1):
        model = train_generator(runs / str(number), pairs, runs / str(number - 1) if number > 1 else None)
    return model


def trial_labels(file: Path) -> list[Label]:
    """Of an earlier generator's rewrites."""
    with file.open(encoding="utf-8", newline="") as stream:
        return [Label(row["source"], row["output"], row["ok"] == "1") for row in csv.DictReader(stream)]


def check_passes(real: Sequence[str], trial: list[Label]) -> list[tuple[list[Label], float]]:
    """Labels and a learning rate. Each pass takes in the labels that the one before it helped to choose."""
    first, second = (_written(families.families("train", part)) for part in "12")
    return [
        (trial + training_labels(real, "1"), 7e-4),
        (training_labels(real, "[23]") + first[:4000], 7e-4),
        (training_labels(real, "[1-4]"), 7e-4),
        (training_labels(real, "[05]") + second[:7000], 5e-4),
        (training_labels(real, "6") + training_labels(real, "[04]")[::3] + second[7000:8000], 3e-4),
    ]


def _written(chosen: Iterable[Family]) -> list[Label]:
    """Shuffled. They show the check good synonyms and moves that the generator seldom finds."""
    right = [
        Label(source.text, rewrite.text, True)
        for source, *rewrites in chosen
        for rewrite in rewrites
        if rewrite.kind != "free"
    ]
    random.Random(SEED).shuffle(right)
    return right


def last_labels(real: Sequence[str]) -> list[Label]:
    """The newest, with some of the others against drift."""
    return training_labels(real, "7") + training_labels(real, "[04-6]")[::5] + 2 * _role_changes()


def _role_changes() -> list[Label]:
    """Wrong actives, made by rule: a passive clause takes the subject before it as its agent.

    The generator seldom writes one, so readers never labelled any.
    """
    rng, texts = random.Random(SEED), [own.text for family in families.families("train") for own in family]
    openings = [text[:-1] for text in texts if re.fullmatch(r"(I|We|The \w+) \w+ed( \w+){1,4}\.", text)]
    passives = [found for text in texts if (found := _AGENTLESS.fullmatch(text))]
    wrong = []
    for found in rng.choices(passives, k=_ROLE_CHANGES):
        subject, verb, rest = found[1][0].lower() + found[1][1:], found[3], found[4]
        opening = rng.choice(openings) + rng.choice((" and", ", and", " but"))
        source = f"{opening} {subject} {found[2]} {verb}{rest}"
        wrong.append(Label(source, f"{opening} {verb} {subject}{rest}", False))
    return wrong


def trained_check(
    runs: Path, passes: Sequence[tuple[Sequence[Label], float]], last: Sequence[Label]
) -> Check:
    """The mean of the later passes, and then a gentle pass over `last`."""
    torch.manual_seed(SEED)
    check, states = Check(), []
    with training_arithmetic():
        for number, (labelled, rate) in enumerate(passes):
            train_check(check, labelled, rate, runs / f"check-{number}.safetensors")
            states.append(copy.deepcopy(check.state_dict()))
        later = states[-_AVERAGED_PASSES:]
        check.load_state_dict({name: torch.stack([own[name] for own in later]).mean(0) for name in later[0]})
        train_check(check, last, 3e-4, runs / "check-last.safetensors")
    return check


def calibrate(check: Check, features: np.ndarray, right: Sequence[bool]) -> None:
    """`features` are those of `Check.features`, for labelled rewrites that the check was not trained on."""
    fitted = LogisticRegression(C=100).fit(features, right)
    check.calibration = torch.tensor([*fitted.coef_[0], *fitted.intercept_]).float()


def bundle(model: PolarizedVAE) -> None:
    """Half precision is enough for stored adapters, and halves the package."""
    _weigh_negation(model)
    card = (DEFAULT / CARD).read_bytes()
    model.save_pretrained(DEFAULT, overwrite=True)
    (DEFAULT / CARD).write_bytes(card)
    with safe_open(DEFAULT / WEIGHTS, "pt") as stored:
        weights = {name: stored.get_tensor(name).half() for name in stored.keys()}  # noqa: SIM118
        checksums = json.loads(stored.metadata()[CHECKSUMS]) | {WEIGHTS: checksum(weights)}
    (DEFAULT / WEIGHTS).write_bytes(save(weights, {CHECKSUMS: json.dumps(checksums)}))


@torch.no_grad()
def _weigh_negation(model: PolarizedVAE) -> None:
    """The layers that read those features take the factor out again, so only distances change."""
    semantics = model._network.by_name["semantics"]
    learned = semantics.encoder.learned
    for weight in learned.parameters():
        weight *= _NEGATION_WEIGHT
    for reader in (semantics.log_variance, model._network.decoder.from_meaning[0]):
        reader.weight[:, -learned.out_features :] /= _NEGATION_WEIGHT
