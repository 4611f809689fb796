"""One scorer for every system: two judges of sentiment, BLEU and fluency."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import sacrebleu
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline

from experiments.lengths import LEAST_GAP, exemplars_for, length_scores, lengths
from experiments.yelp.judge import sentiments
from polarized_vae import Decoding, PolarizedVAE
from polarized_vae.data import read_rows
from polarized_vae.evaluation.metrics.fluency import perplexities
from polarized_vae.evaluation.probes.logistic import logistic_regression
from polarized_vae.syntax.words import join_words

_OPPOSITE = {"positive": "negative", "negative": "positive"}
_STRENGTHS = (0.7, 2.0)
_FLUENCY_STEP = 5  # the language model is the slow part, so it reads every fifth output


class Reviews(NamedTuple):
    texts: list[str]
    labels: list[str]

    @classmethod
    def read(cls, file: Path) -> "Reviews":
        rows = [row.values for row in read_rows(file, ["text", "sentiment"])]
        return cls([row["text"] for row in rows], [row["sentiment"] for row in rows])

    @property
    def opposites(self) -> list[str]:
        return [_OPPOSITE[label] for label in self.labels]


class Scorer:
    def __init__(self, folder: Path) -> None:
        words = TfidfVectorizer(ngram_range=(1, 2), token_pattern=r"\S+", min_df=2)
        self._classifier = make_pipeline(words, logistic_regression(0.1))  # C = 10
        self._classifier.fit(*Reviews.read(folder / "train.tsv.gz"))
        self._folder, self._test = folder, Reviews.read(folder / "test.tsv")
        self._references = [_lines(file) for file in sorted(folder.glob("references/*.txt"))]

    def published(self) -> dict[str, Any]:
        systems = {file.stem: _lines(file) for file in sorted(self._folder.glob("systems/*.txt"))}
        return {
            name: self._flipped(outputs) for name, outputs in ({"copy": self._test.texts} | systems).items()
        }

    def sentiment(self, model: PolarizedVAE, with_strengths: bool) -> dict[str, Any]:
        ways: dict[str, Any] = {"default": {}, "--no-rank": {"decoding": Decoding(rank=False)}}
        ways |= {
            f"--strength {strength:g}": {"strength": strength} for strength in _STRENGTHS * with_strengths
        }
        texts, to = self._test.texts, {"sentiment": self._test.opposites}
        return {name: self._flipped(model.transfer(texts, to=to, **way)) for name, way in ways.items()}

    def sentiment_and_length(self, model: PolarizedVAE) -> dict[str, Any]:
        test, exemplars = self._test, exemplars_for(self._test.texts, LEAST_GAP)
        scores = {}
        for name, decoding in (("default", Decoding()), ("--no-rank", Decoding(rank=False))):
            flipped = model.transfer(test.texts, to={"sentiment": test.opposites}, decoding=decoding)
            resized = model.transfer(test.texts, length=exemplars, decoding=decoding)
            kept = 100 * float(np.mean(abs(lengths(flipped) - lengths(test.texts)) <= 1))
            scores[name] = {
                "sentiment": self._flipped(flipped) | {"length_kept": kept},
                "length": length_scores(test.texts, exemplars, resized)
                | {
                    "sentiment_kept": self._accuracy(resized, test.labels),
                    "source_bleu": _bleu(resized, [test.texts]),
                },
            }
        return scores

    def _flipped(self, outputs: Sequence[str]) -> dict[str, float]:
        accuracy, bleu = self._accuracy(outputs, self._test.opposites), _bleu(outputs, self._references)
        source_bleu = _bleu(outputs, [self._test.texts])
        running = [join_words(output.split()) for output in outputs]  # both models learned from running text
        return {
            "accuracy": accuracy,
            "bleu": bleu,
            "mean": math.sqrt(accuracy * bleu),
            "source_bleu": source_bleu,
            "independent_accuracy": _percent_equal(sentiments(running), self._test.opposites),
            "perplexity": float(np.median(perplexities(running[::_FLUENCY_STEP]))),
        }

    def _accuracy(self, outputs: Sequence[str], labels: Sequence[str]) -> float:
        return _percent_equal(self._classifier.predict(outputs), labels)


def _percent_equal(verdicts: Sequence[str], labels: Sequence[str]) -> float:
    return 100 * float(np.mean(np.array(verdicts) == np.array(labels)))


def _bleu(outputs: Sequence[str], references: Sequence[Sequence[str]]) -> float:
    return sacrebleu.corpus_bleu(outputs, references, tokenize="none", force=True).score


def _lines(file: Path) -> list[str]:
    return file.read_text(encoding="utf-8").splitlines()
