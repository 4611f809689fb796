"""The parts of `make english-base`. Each one that scores writes one file of `results/`."""

import json
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.memory import peak_gigabytes
from experiments.english_base import building, challenges, exemplars, scoring
from experiments.english_base.baselines import prompted_paraphrases
from experiments.english_base.labels import real_sentences, training_labels
from experiments.english_base.page import RESULTS, write_page
from experiments.english_base.readings import Readings
from experiments.english_base.scoring import shown
from experiments.machine import describe_machine
from experiments.results import write_result
from experiments.snli import Snli
from experiments.stsb.scoring import correlation
from polarized_vae import Candidate, PolarizedVAE
from polarized_vae.data import corpus_from
from polarized_vae.evaluation import score_guards, score_transfer
from polarized_vae.model.folder import WEIGHTS
from polarized_vae.model.hub import DEFAULT
from polarized_vae.support.cache import fingerprint
from polarized_vae.text.pretrained.check import BUNDLED, Check
from polarized_vae.text.pretrained.forms import NAMED_FORMS
from polarized_vae.text.pretrained.sentence_vectors import sentence_vectors

SNLI_PAIRS = 200
_PROMPTED_EVERY = 5
# By each run's folder: its title, one in how many families it trains on, and its settings.
ABLATIONS = {
    "1": ("the whole corpus", 1, {}),
    "quarter": ("a quarter of the corpus", 4, {}),
    "no-proximity": ("a quarter, with no proximity loss", 4, {"subspaces.*.weight": 0}),
}


@dataclass
class Experiment:
    data: Path
    runs: Path

    @cached_property
    def model(self) -> PolarizedVAE:
        return PolarizedVAE.from_pretrained()

    @cached_property
    def weights(self) -> str:
        return fingerprint(*(np.fromfile(file, np.uint8) for file in (DEFAULT / WEIGHTS, BUNDLED)))[:8]

    def everyday(self, split: str) -> tuple[list[str], list[str]]:
        return scoring.everyday(self.data / "everyday", split)

    def kept(self, name: str, make: Callable[[], Any]) -> Any:
        """What `make` gave the first time, as JSON gives it back."""
        if not (file := self.runs / f"{name}.json").exists():
            self.runs.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(make()))
        return json.loads(file.read_text())

    def candidates(self, name: str, make: Callable[[], list[list[Candidate]]]) -> list[list[Candidate]]:
        return [[Candidate(*each) for each in own] for own in self.kept(f"{name}-{self.weights}", make)]

    def test_paraphrases(self) -> list[list[Candidate]]:
        """Of any confidence, so that every threshold can be scored."""
        texts = self.everyday("test")[1]
        return self.candidates(
            "test", lambda: self.model.paraphrase(texts, count=scoring.COUNT, min_confidence=0)
        )

    def read(self, name: str, pairs: Iterable[tuple[str, str | None]], real: Iterable[str] = ()) -> Readings:
        readings = Readings(name, list(real))
        readings.require(pairs, self.runs / f"unread-{name}.json")
        return readings


def _write(name: str, result: dict[str, Any]) -> None:
    write_result(RESULTS / f"{name}.json", result | {"machine": describe_machine()})


def _pairs(texts: Iterable[str], found: Iterable[Iterable[Candidate]]) -> list[tuple[str, str | None]]:
    return [(text, shown(each)) for text, own in zip(texts, found, strict=True) for each in own]


def train(run: Experiment) -> None:
    """The check keeps the released calibration, until `calibrate` fits its own."""
    real, first, second = real_sentences(run.data / "everyday/patterns.csv"), run.runs / "1", run.runs / "2"
    building.train_on_families(first)
    building.train_on_labels(second, first, training_labels(real, "[12]"))
    passes = building.check_passes(real, building.trial_labels(run.data / "labels/train.csv"))
    check, released = building.trained_check(run.runs, passes), Check.load(BUNDLED)
    check.calibration, check.threshold = released.calibration, released.threshold
    building.bundle(second)
    BUNDLED.write_bytes(check.to_bytes())


def calibrate(run: Experiment) -> None:
    _, texts = run.everyday("dev")
    found = run.candidates("dev", lambda: run.model.paraphrase(texts, count=2, min_confidence=0))
    readings, check = run.read("dev", _pairs(texts, found), texts), Check.load(BUNDLED)
    points = scoring.calibrated_curve(check, readings, texts, found)
    check.threshold = scoring.chosen_threshold(points)
    BUNDLED.write_bytes(check.to_bytes())
    _write("dev", {"threshold": check.threshold, "curve": points})


def everyday(run: Experiment) -> None:
    (domains, texts), model, least = run.everyday("test"), run.model, Check.load(BUNDLED).threshold
    found = run.test_paraphrases()
    first = [own[:1] for own in found]
    several = [[each for each in own if shown(each, least)] for own in found]
    small = PolarizedVAE.from_pretrained("english")
    systems = {
        "english-base": [shown(own[0], least) for own in first],
        "english": run.kept("small", lambda: [shown(own[0]) for own in small.paraphrase(texts, count=1)]),
        "no check": run.kept(f"unchecked-{run.weights}", lambda: scoring.unchecked(model, texts)),
    }
    others = [pair for outputs in systems.values() for pair in zip(texts, outputs, strict=True)]
    readings = run.read("test", [*_pairs(texts, first), *_pairs(texts, several), *others], texts)
    result = {
        "threshold": least,
        "systems": {name: readings.shares(texts, outputs) for name, outputs in systems.items()},
        "domains": scoring.by_domain(readings, domains, texts, systems["english-base"]),
        "several": scoring.of_several(readings, texts, several),
        "curve": scoring.curve(readings, texts, [own[0] for own in first]),
    }
    _write("everyday", result)


def prompted(run: Experiment) -> None:
    """On a part of test only: the model takes seconds for each sentence."""
    texts, least = run.everyday("test")[1], Check.load(BUNDLED).threshold
    found = run.test_paraphrases()
    some, ours = texts[::_PROMPTED_EVERY], [shown(own[0], least) for own in found[::_PROMPTED_EVERY]]
    theirs = run.kept("prompted", lambda: prompted_paraphrases(some))
    readings = run.read("test", [*zip(some, ours, strict=True), *zip(some, theirs, strict=True)], texts)
    _write("prompted", {"theirs": readings.shares(some, theirs), "ours": readings.shares(some, ours)})


def transfers(run: Experiment) -> None:
    model, (sources, others) = run.model, exemplars.random_exemplars("test")
    found = run.candidates("random", lambda: model.candidates(sources, syntax=others, count=1))
    fitting = run.kept(
        f"fitting-{run.weights}",
        lambda: exemplars.reference_bleu(model, exemplars.fitting_cases("test")[::2]),
    )
    pairs = Snli(run.data / "snli").transfer_pairs("test")
    columns = pairs.texts[:SNLI_PAIRS], pairs.exemplars[:SNLI_PAIRS]
    outputs = run.kept(f"snli-{run.weights}", lambda: model.transfer(columns[0], syntax=columns[1]))
    readings = run.read("exemplars", _pairs(sources, found))
    result = {
        "fitting": fitting,
        "random": readings.shares(sources, [shown(own[0]) for own in found]),
        "snli": {
            "pairs": len(outputs),
            "transfer": score_transfer(*columns, outputs),
            "guards": score_guards(*columns, outputs),
        },
    }
    _write("transfers", result)


def forms(run: Experiment) -> None:
    rows, model = challenges.read_challenge("forms"), run.model
    texts = {form: [row["text"] for row in rows if row["form"] == form] for form in NAMED_FORMS}
    found = run.candidates(
        "forms", lambda: [own for form in texts for own in model.paraphrase(texts[form], count=1, form=form)]
    )
    rows = [row for form in texts for row in rows if row["form"] == form]
    outputs = [shown(own[0]) for own in found]
    readings = run.read("forms", zip((row["text"] for row in rows), outputs, strict=True))
    formed = run.read("has-form", zip(map(challenges.form_question, rows), outputs, strict=True))
    _write("forms", {"forms": challenges.score_forms(rows, outputs, readings, formed)})


def automatic(run: Experiment) -> None:
    """The figures that need no reader."""
    model, stsb, triples = run.model, corpus_from(run.data / "stsb/test.csv"), challenges.negation_columns()
    small, frozen = PolarizedVAE.from_pretrained("english"), model.config.pretrained.sentence_encoder
    encoders = {
        "english-base": lambda texts: model.encode(texts, subspaces=["semantics"])["semantics"],
        "its frozen encoder alone": lambda texts: sentence_vectors(frozen, texts),
        "english": lambda texts: small.encode(texts, subspaces=["semantics"])["semantics"],
    }
    search = {
        name: {
            "stsb": correlation(encode(stsb.examples).astype(float), stsb),
            "negation": challenges.negation_share(list(map(encode, triples))),
        }
        for name, encode in encoders.items()
    }
    command = [sys.executable, "-m", "polarized_vae", "paraphrase", *run.everyday("test")[1][::5]]
    cold = peak_gigabytes(command, {"PVAE_CACHE": str(run.runs / f"cache-{run.weights}")})
    spans = challenges.score_spans(model, challenges.read_challenge("spans"))
    _write("automatic", {"search": search, "spans": spans, "peak_gigabytes": cold})


def ablations(run: Experiment) -> None:
    """One pass over the families each, without the labels. On half of dev, with the bundled check."""
    texts, cases = run.everyday("dev")[1], exemplars.fitting_cases("dev")[::3]
    some, results = texts[::2], {}

    def measured(name: str) -> dict[str, Any]:
        building.train_on_families(run.runs / name, *ABLATIONS[name][1:])
        model = PolarizedVAE.from_pretrained(run.runs / name)
        outputs = [shown(own[0]) for own in model.paraphrase(some, count=1)]
        return {"outputs": outputs, "bleu": exemplars.reference_bleu(model, cases)}

    for name, (title, *_) in ABLATIONS.items():
        results[title] = run.kept(f"ablation-{name}-{run.weights}", partial(measured, name))
    pairs = [pair for own in results.values() for pair in zip(some, own["outputs"], strict=True)]
    readings = run.read("dev", pairs, texts)
    rows = {
        name: readings.shares(some, own["outputs"]) | {"bleu": own["bleu"]} for name, own in results.items()
    }
    _write("ablations", {"runs": rows})


def page(_: Experiment) -> None:
    write_page()


PARTS = {
    own.__name__: own
    for own in (train, calibrate, everyday, prompted, transfers, forms, automatic, ablations, page)
}
