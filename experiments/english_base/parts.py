"""The parts of `make english-base`. Each one that scores writes one file of `results/`."""

import json
import random
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.memory import peak_gigabytes
from experiments.english_base import building, challenges, exemplars, families, form_calibration, scoring
from experiments.english_base.baselines import prompted_paraphrases
from experiments.english_base.labels import training_labels
from experiments.english_base.page import RESULTS, write_page
from experiments.english_base.readings import Readings
from experiments.english_base.scoring import shown
from experiments.english_base.sources import real_sentences
from experiments.machine import describe_machine
from experiments.results import write_result
from experiments.snli import Snli
from experiments.stsb.scoring import correlation
from polarized_vae import Candidate, Decoding, PolarizedVAE
from polarized_vae.data import corpus_from
from polarized_vae.evaluation import score_guards, score_transfer
from polarized_vae.model.folder import WEIGHTS
from polarized_vae.model.hub import DEFAULT
from polarized_vae.support.cache import fingerprint
from polarized_vae.text.pretrained.check import BUNDLED, Check
from polarized_vae.text.pretrained.form_confidence import CALIBRATIONS
from polarized_vae.text.pretrained.forms import NAMED_FORMS
from polarized_vae.text.pretrained.sentence_vectors import sentence_vectors

SNLI_PAIRS, SAMPLED = 200, 1000
# By each run's folder: its title, one in how many families it trains on, and its settings.
ABLATIONS = {
    "1": ("all of them", 1, {}),
    "quarter": ("a quarter", 4, {}),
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
    def version(self) -> str:
        """Of the weights and of the search, so that outputs of another are never taken for its own."""
        files = DEFAULT / WEIGHTS, BUNDLED, *sorted(BUNDLED.parent.glob("*.py"))
        return fingerprint(*(np.fromfile(file, np.uint8) for file in files))[:8]

    def everyday(self, split: str) -> tuple[list[str], list[str]]:
        return scoring.everyday(self.data / "everyday", split)

    def kept(self, name: str, make: Callable[[], Any]) -> Any:
        """What `make` gave the first time, as JSON gives it back."""
        if not (file := self.runs / f"{name}.json").exists():
            self.runs.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(make()))
        return json.loads(file.read_text())

    def candidates(self, name: str, make: Callable[[], list[list[Candidate]]]) -> list[list[Candidate]]:
        return [[Candidate(*each) for each in own] for own in self.kept(f"{name}-{self.version}", make)]

    def cases(self, split: str) -> list[exemplars.Case]:
        return [
            exemplars.Case(*own)
            for own in self.kept(f"cases-{split}", lambda: exemplars.fitting_cases(split))
        ]

    def paraphrases(self, split: str) -> list[list[Candidate]]:
        """Of any confidence, so that every threshold can be scored."""
        texts = self.everyday(split)[1]
        return self.candidates(
            split, lambda: self.model.paraphrase(texts, count=scoring.COUNT, min_confidence=0)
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
    real = real_sentences(run.data)
    generator = building.trained_generator(run.runs, building.generator_passes(real))
    passes = building.check_passes(real, building.trial_labels(run.data / "labels/train.csv"))
    check, released = (
        building.trained_check(run.runs, passes, building.last_labels(real)),
        Check.load(BUNDLED),
    )
    check.calibration, check.threshold = released.calibration, released.threshold
    building.bundle(generator)
    BUNDLED.write_bytes(check.to_bytes())


def sample(run: Experiment) -> None:
    """The best rewrites of real sentences that have no labels yet, for the next round of `corpus/labels`."""
    real = real_sentences(run.data)
    labelled = {label.source for label in training_labels(real)}
    fresh = [text for text in real if text not in labelled]
    texts = random.Random(building.SEED).sample(fresh, min(SAMPLED, len(fresh)))
    found = run.model.paraphrase(texts, count=3, min_confidence=0.5)
    run.kept(f"unlabelled-{run.version}", lambda: [pair for pair in _pairs(texts, found) if pair[1]])


def calibrate(run: Experiment) -> None:
    _, texts = run.everyday("dev")
    found = run.paraphrases("dev")
    readings, check = run.read("dev", _pairs(texts, found), texts), Check.load(BUNDLED)
    points = scoring.calibrated_curve(check, readings, texts, found)
    check.threshold = scoring.chosen_threshold(points)
    BUNDLED.write_bytes(check.to_bytes())
    _write("dev", {"threshold": check.threshold, "curve": points})


def form_rewrites(run: Experiment, form: str) -> list[dict[str, Any]]:
    rows = form_calibration.dev_rows(form, run.everyday("dev")[1][::2])
    return run.kept(
        f"dev-{form}-{run.version}", lambda: form_calibration.best_rewrites(run.model, form, rows)
    )


def calibrate_forms(run: Experiment) -> None:
    texts = run.everyday("dev")[1]
    found = [own for form in NAMED_FORMS for own in form_rewrites(run, form)]
    readings = run.read("forms-dev", ((own["source"], own["text"]) for own in found), texts)
    calibrations = form_calibration.fitted(found, readings)
    write_result(CALIBRATIONS, calibrations)
    shares = form_calibration.shares(found, readings, calibrations, texts[::2])
    _write("forms_dev", {"rewrites": len(found), "real": len(texts[::2]), "thresholds": shares})


def everyday(run: Experiment) -> None:
    (domains, texts), model, least = run.everyday("test"), run.model, Check.load(BUNDLED).threshold
    found = run.paraphrases("test")
    first = [own[:1] for own in found]
    several = [[each for each in own if shown(each, least)] for own in found]
    small = PolarizedVAE.from_pretrained("english")
    systems = {
        "english-base": [shown(own[0], least) for own in first],
        "one": run.kept(f"one-{run.version}", lambda: scoring.only_paraphrases(model, texts)),
        "fp32": run.kept(f"fp32-{run.version}", lambda: scoring.only_paraphrases(scoring.in_fp32(), texts)),
        "english": run.kept("small", lambda: scoring.only_paraphrases(small, texts)),
        "prompted": run.kept("prompted", lambda: prompted_paraphrases(texts)),
        "no check": run.kept(f"unchecked-{run.version}", lambda: scoring.unchecked(model, texts)),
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


def transfers(run: Experiment) -> None:
    model, (sources, others) = run.model, exemplars.random_exemplars("test")
    found = run.candidates("random", lambda: model.candidates(sources, syntax=others, count=1))
    cases = run.cases("test")[::3]
    fitting = run.kept(f"fitting-{run.version}", lambda: exemplars.reference_bleu(model, cases))
    pairs = Snli(run.data / "snli").transfer_pairs("test")
    columns = pairs.texts[:SNLI_PAIRS], pairs.exemplars[:SNLI_PAIRS]
    outputs = run.kept(f"snli-{run.version}", lambda: model.transfer(columns[0], syntax=columns[1]))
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
        f"forms-{fingerprint(CALIBRATIONS.read_text())[:8]}",
        lambda: [own for form in texts for own in model.paraphrase(texts[form], count=1, form=form)],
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
    cold = peak_gigabytes(command, {"PVAE_CACHE": str(run.runs / f"cache-{run.version}")})
    spans = challenges.score_spans(model, challenges.read_challenge("spans"))
    _write("automatic", {"search": search, "spans": spans, "peak_gigabytes": cold})


def ablations(run: Experiment) -> None:
    """One pass each over the first part of the families. Scored on dev, with nothing withheld."""
    texts, results = run.everyday("dev")[1], {}

    def trained(name: str) -> PolarizedVAE:
        _, every, settings = ABLATIONS[name]
        pairs = families.pairs(families.families("train", "1")[::every])
        return building.train_generator(run.runs / name, pairs, settings=settings)

    for name, (title, *_) in ABLATIONS.items():
        results[title] = run.kept(
            f"ablation-{name}-{run.version}", lambda name=name: ablation_scores(run, trained(name))
        )
    pairs = [pair for own in results.values() for pair in zip(texts[::2], own["outputs"], strict=True)]
    readings = run.read("dev", pairs, texts)
    rows = {
        name: own | {"outputs": readings.shares(texts[::2], own["outputs"])} for name, own in results.items()
    }
    _write("ablations", {"runs": rows})


def ablation_scores(run: Experiment, model: PolarizedVAE) -> dict[str, Any]:
    found = model.paraphrase(run.everyday("dev")[1][::2], count=1, min_confidence=0)
    unranked: dict[str, Any] = {"decoding": Decoding(rank=False), "min_confidence": 0}
    return {
        "outputs": [shown(own[0]) for own in found],
        "bleu": exemplars.reference_bleu(model, run.cases("dev")[::3], **unranked),
    }


def page(_: Experiment) -> None:
    write_page()


PARTS = {
    own.__name__: own
    for own in (
        train,
        sample,
        calibrate,
        calibrate_forms,
        everyday,
        transfers,
        forms,
        automatic,
        ablations,
        page,
    )
}
