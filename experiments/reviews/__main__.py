"""Flipping the sentiment of reviews, after training on two thousand of them. Writes README.md."""

import json
import time
from functools import partial
from pathlib import Path
from typing import Any

from experiments.commands import VARIANTS, experiment_parser, trained
from experiments.english_base.readings import Unread
from experiments.results import write_page, write_result
from experiments.reviews.baselines import PROMPT, PROMPTED, prompted_flips
from experiments.reviews.readings import read_shares
from experiments.reviews.scoring import Scorer, read_rows
from polarized_vae import Candidate
from polarized_vae.text.pretrained.attributes.confidence import LEAST_CONFIDENCE_OF_OPINION

HERE = Path(__file__).parent
_SUBSPACES = ["content=overlap", "sentiment=label:sentiment", "topic=label:topic"]
_SHORT = "training.max_steps=200"
_ABLATIONS = {  # short equal runs, scored on the first rows
    "short": [_SHORT],
    "no-proximity": [_SHORT, *VARIANTS["no-proximity"]],
    "no-pairs": [_SHORT, "pretrained.minimal_pairs=false"],
}
_TRAINED = {  # recipe and settings
    "pretrained": ("pretrained", VARIANTS["default"]),
    "general": (None, VARIANTS["default"]),
    **{name: ("pretrained", settings) for name, settings in _ABLATIONS.items()},
}
RUNS, _READ = [*_TRAINED, "prompted"], ("pretrained", "general", "prompted")
_ABLATION_ROWS = 200
_LENIENT, _STRICT = 0.1, 0.7  # least confidences

# Sentences written for the page, before any output was seen.
_SHOWN = {
    "The noodles were soggy and our waiter was surly.": "positive",
    "The charger stopped working after 3 days.": "positive",
    "I would not watch this tedious sequel again.": "positive",
    "We waited an hour and nobody apologized.": "positive",
    "A charming little bakery with courteous owners.": "negative",
    "The X200 headset fits well and the sound is crisp.": "negative",
    "My kids could not stop smiling.": "negative",
}


def _flipped(name: str, folder: Path, runs: Path, scorer: Scorer) -> dict[str, Any]:
    """The record of a run, with its outputs. They hold the reviews' text, so they stay beside the models."""
    if (file := runs / f"{name}.json").exists():
        return json.loads(file.read_text())
    texts, wanted = [*scorer.texts, *_SHOWN], [*scorer.wanted, *_SHOWN.values()]
    if name == "prompted":
        record, began = {"model": PROMPTED, "prompt": PROMPT}, time.process_time()
        outputs = prompted_flips(texts, wanted)
    else:
        model, record = _trained(name, folder, runs)
        began = time.process_time()
        if name == "pretrained":
            found = model.candidates(texts, to={"sentiment": wanted}, count=1, min_confidence=_LENIENT)
        else:
            outputs = model.transfer(texts, to={"sentiment": wanted})
    record["cpu_seconds_each"] = (time.process_time() - began) / len(texts)
    if name != "prompted":
        test = read_rows(folder / "test.csv")
        predicted = model.predict([row["text"] for row in test])["sentiment"]
        record["predicted"] = sum(
            row["sentiment"] == own for row, own in zip(test, predicted, strict=True)
        ) / len(test)
    if name == "pretrained":
        at_least = partial(_at_least, model, list(zip(texts, wanted, found, strict=True)))
        outputs = at_least(LEAST_CONFIDENCE_OF_OPINION)
        record["others"] = {str(least): at_least(least)[: -len(_SHOWN)] for least in (_LENIENT, _STRICT)}
    record["examples"] = dict(zip(_SHOWN, outputs[-len(_SHOWN) :], strict=True))
    record["outputs"] = outputs[: -len(_SHOWN)]
    runs.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(record))
    return record


def _at_least(model: Any, lenient: list[tuple[str, str, list[Candidate]]], least: float) -> list[str]:
    """A lenient answer that reaches this confidence stays first, so only the others are edited again."""
    return [
        own.text
        if (own.confidence or 0) >= least
        else model.candidates(text, to={"sentiment": value}, count=1, min_confidence=least)[0][0].text
        for text, value, (own,) in lenient
    ]


def _trained(name: str, folder: Path, runs: Path) -> tuple[Any, dict[str, Any]]:
    recipe, settings = _TRAINED[name]
    return trained(runs / name, folder / "train.csv", folder / "dev.csv", _SUBSPACES, settings, recipe=recipe)


def main() -> None:
    parser = experiment_parser(HERE, __doc__, RUNS)
    parser.add_argument("folder", type=Path, help="with train.csv, dev.csv and test.csv")
    arguments = parser.parse_args()
    folder, runs, names = arguments.folder, arguments.runs, arguments.run or RUNS
    if arguments.train_only:
        for name in _TRAINED.keys() & names:
            _trained(name, folder, runs)
        return
    training, test = read_rows(folder / "train.csv"), read_rows(folder / "test.csv")
    scorer, ablation = Scorer(training, test), Scorer(training, test[:_ABLATION_ROWS])
    for name in names:
        own = ablation if name in _ABLATIONS else scorer
        record = _flipped(name, folder, runs, own)
        record["test"] = own.score(record.pop("outputs"))
        if others := record.pop("others", None):
            record["test_at"] = {least: own.score(outputs) for least, outputs in others.items()}
        write_result(HERE / f"results/{name}.json", record)
    if all((runs / f"{name}.json").exists() for name in _READ):
        write_result(HERE / "results/sources.json", scorer.sources())
        outputs = {name: _flipped(name, folder, runs, scorer)["outputs"] for name in _READ}
        outputs |= _flipped("pretrained", folder, runs, scorer)["others"]
        try:
            write_result(HERE / "results/read.json", read_shares(scorer.texts, outputs, runs / "unread.json"))
        except Unread as waiting:
            raise SystemExit(str(waiting)) from None
    write_page(HERE, [*RUNS, "sources", "read"])


if __name__ == "__main__":
    main()
