"""Flipping the sentiment of reviews, after training on two thousand of them. Writes README.md."""

import json
import time
from pathlib import Path
from typing import Any

from experiments.commands import VARIANTS, experiment_parser, trained
from experiments.english_base.readings import Unread
from experiments.results import write_page, write_result
from experiments.reviews.baselines import PROMPT, PROMPTED, prompted_flips
from experiments.reviews.readings import read_shares
from experiments.reviews.scoring import Scorer, read_rows
from polarized_vae import PolarizedVAE
from polarized_vae.text.pretrained.attributes.confidence import LEAST_CONFIDENCE

HERE = Path(__file__).parent
_SUBSPACES = ["content=overlap", "sentiment=label:sentiment"]
_TRAINED = {  # recipe and settings
    "pretrained": ("pretrained", VARIANTS["default"]),
    "no-proximity": ("pretrained", VARIANTS["no-proximity"]),
    "general": (None, VARIANTS["default"]),
}
RUNS, _READ = [*_TRAINED, "prompted"], ("pretrained", "general", "prompted")
_ABLATION_ROWS = 200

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
        if model.config.infills:
            outputs, unchecked = _edited(model, texts, wanted)
            record["unchecked"] = unchecked[: -len(_SHOWN)]
        else:
            outputs = model.transfer(texts, to={"sentiment": wanted})
    record["cpu_seconds_each"] = (time.process_time() - began) / len(texts)
    if name != "prompted":
        test = read_rows(folder / "test.csv")
        found = model.predict([row["text"] for row in test])["sentiment"]
        record["predicted"] = sum(
            row["sentiment"] == own for row, own in zip(test, found, strict=True)
        ) / len(test)
    record["examples"] = dict(zip(_SHOWN, outputs[-len(_SHOWN) :], strict=True))
    record["outputs"] = outputs[: -len(_SHOWN)]
    runs.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(record))
    return record


def _edited(model: PolarizedVAE, texts: list[str], wanted: list[str]) -> tuple[list[str], list[str]]:
    """By default, and with no least confidence. One search serves both: it ranks by the confidence."""
    best = [own[0] for own in model.candidates(texts, to={"sentiment": wanted}, min_confidence=0.0)]
    outputs = []
    for text, value, own in zip(texts, wanted, best, strict=True):
        if own.confidence >= LEAST_CONFIDENCE:
            outputs.append(own.text)
        else:  # of several sentences, some may pass
            outputs += model.transfer(text, to={"sentiment": value}) if "sentences" in own.scores else [text]
    return outputs, [own.text for own in best]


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
        own = ablation if name == "no-proximity" else scorer
        record = _flipped(name, folder, runs, own)
        record["test"] = own.score(record.pop("outputs"))
        if unchecked := record.pop("unchecked", None):
            record["test_unchecked"] = own.score(unchecked)
        if own is ablation:
            default = _flipped("pretrained", folder, runs, scorer)["outputs"]
            record["with_the_loss"] = own.score(default[:_ABLATION_ROWS])
        write_result(HERE / f"results/{name}.json", record)
    if all((runs / f"{name}.json").exists() for name in _READ):
        write_result(HERE / "results/sources.json", scorer.sources())
        outputs = {name: _flipped(name, folder, runs, scorer)["outputs"] for name in _READ}
        outputs["unchecked"] = _flipped("pretrained", folder, runs, scorer)["unchecked"]
        try:
            write_result(HERE / "results/read.json", read_shares(scorer.texts, outputs, runs / "unread.json"))
        except Unread as waiting:
            raise SystemExit(str(waiting)) from None
    write_page(HERE, [*RUNS, "sources", "read"])


if __name__ == "__main__":
    main()
