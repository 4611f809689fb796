"""Scores of flipped reviews. No judge takes part in training or ranking."""

import csv
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from sacrebleu import corpus_bleu
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from experiments.english_base.readings import share
from experiments.yelp.judge import sentiments
from polarized_vae.evaluation.metrics.fluency import perplexities

_OPPOSITE = {"positive": "negative", "negative": "positive"}


def read_rows(file: Path) -> list[dict[str, str]]:
    with file.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


class Scorer:
    def __init__(self, training: Sequence[dict[str, str]], rows: Sequence[dict[str, str]]) -> None:
        self.texts, self.wanted = [row["text"] for row in rows], [_OPPOSITE[row["sentiment"]] for row in rows]
        self._true_topics = [row["topic"] for row in rows]
        self._topic = make_pipeline(
            TfidfVectorizer(sublinear_tf=True), LogisticRegression(C=10, max_iter=1000)
        )
        self._topic.fit([row["text"] for row in training], [row["topic"] for row in training])

    @cached_property
    def _perplexity(self) -> float:
        return float(np.median(perplexities(self.texts)))

    def sources(self) -> dict[str, Any]:
        """How good the judges are on the real sentences."""
        return {
            "sentiment_right": float(np.mean(np.array(sentiments(self.texts)) != self.wanted)),
            "topic_right": float(self._topic.score(self.texts, self._true_topics)),
            "perplexity": self._perplexity,
            "rows": len(self.texts),
        }

    def score(self, outputs: Sequence[str]) -> dict[str, Any]:
        """An unchanged output has not moved, whatever the judge says of it."""
        changed = np.array(outputs) != self.texts
        moved = changed & (np.array(sentiments(outputs)) == self.wanted)
        kept = self._topic.predict(outputs) == self._topic.predict(self.texts)
        return {
            "moved": share(int(moved.sum()), len(outputs)),
            "unchanged": float(1 - changed.mean()),
            "topic_kept": float(kept.mean()),
            "bleu": corpus_bleu(list(outputs), [self.texts], lowercase=True).score,
            "perplexity_ratio": float(np.median(perplexities(outputs))) / self._perplexity,
        }
