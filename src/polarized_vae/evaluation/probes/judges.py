"""Judges: predictors of the attributes of outputs, independent of the model under test."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.svm import SVC, SVR

from polarized_vae.criteria import values_of
from polarized_vae.criteria.custom import custom_named
from polarized_vae.criteria.mining.words import words_of
from polarized_vae.data import Corpus
from polarized_vae.data.labels import label_key
from polarized_vae.evaluation.attributes import LABEL, LENGTH, Attribute
from polarized_vae.evaluation.probes.array_reader import ArrayReader
from polarized_vae.evaluation.probes.logistic import logistic_regression
from polarized_vae.evaluation.unavailable import Unavailable
from polarized_vae.support.errors import MissingSource
from polarized_vae.support.progress import progress

_CHECKED_SHARE = 0.1
FEWEST_TO_JUDGE = 20  # examples with a value
_MOST_ARRAYS = 5000  # a kernel machine's time grows with the square
_COMPONENTS = 100
_MOST_WEIGHTS = 20_000_000  # features times classes; L-BFGS holds some twenty copies
_LENGTH_TOLERANCE = 2  # words
_MEND = "Name labelled examples like the training data with --train-data."


@dataclass(frozen=True)
class Judge:
    read: Callable[[Sequence[Any]], np.ndarray]  # each example's number, or its label as `label_key` gives it
    facts: dict[str, Any]  # how it was made, and how good it is
    tolerance: float = 0.0  # numbers this near count as the same
    labels: tuple[str, ...] = ()


class JudgeTrainer:
    """Trains judges, which share the features of one training corpus."""

    def __init__(self, training: Corpus | None, arrays: ArrayReader | None, seed: int) -> None:
        self._arrays, self._seed = arrays, seed
        self._training = training
        if training is not None:
            order = np.random.default_rng(seed).permutation(len(training))
            self._training = training.select(order[: _MOST_ARRAYS if arrays else None])

    def judge(self, attribute: Attribute) -> Judge:
        """Raises `Unavailable` if the training data is missing, or has too few values of `attribute`."""
        if attribute.kind == LENGTH:
            return Judge(word_counts, {"method": "counted"}, _LENGTH_TOLERANCE)
        if self._training is None:
            raise Unavailable(f"Its judge learns from the column '{attribute.column}'. {_MEND}")
        try:
            values = values_of(attribute.criterion, self._training) or []
        except MissingSource as error:
            raise Unavailable(f"{error} {_MEND}") from None
        rows = np.flatnonzero([value is not None for value in values])
        is_label = attribute.kind == LABEL
        truth = np.array([label_key(str(values[row])) if is_label else values[row] for row in rows])
        if len(rows) < FEWEST_TO_JUDGE or len(set(truth)) < 2:
            raise Unavailable(
                f"Its judge needs {FEWEST_TO_JUDGE} examples that differ in '{attribute.column}' and are not "
                f"being scored, and has {len(rows):,} with {len(set(truth))} values. {_MEND}"
            )
        with progress(f"Fitting the judge of {attribute.column}", None):
            judge = self._classifier(rows, truth) if is_label else self._regressor(rows, truth)
        return _with_function(judge, attribute) if attribute.function and not self._arrays else judge

    def _classifier(self, rows: np.ndarray, truth: np.ndarray) -> Judge:
        labels = tuple(label for label, _ in Counter(truth.tolist()).most_common())
        learner = SVC(C=10) if self._arrays else logistic_regression(0.1)
        method = "pca+svm" if self._arrays else "tfidf+logistic"
        predict, accuracy = self._fit(learner, rows, truth, _MOST_WEIGHTS // len(labels))
        return Judge(predict, {"method": method, "examples": len(rows), "accuracy": accuracy}, labels=labels)

    def _regressor(self, rows: np.ndarray, truth: np.ndarray) -> Judge:
        mean, spread = truth.mean(), truth.std()
        learner = SVR(C=10) if self._arrays else Ridge()
        method = "pca+svm" if self._arrays else "tfidf+ridge"
        predict, r2 = self._fit(learner, rows, (truth - mean) / spread, _MOST_WEIGHTS)
        facts = {"method": method, "examples": len(rows), "r2": r2}
        return Judge(lambda examples: predict(examples) * spread + mean, facts, float(spread / 2))

    def _fit(
        self, learner: Any, rows: np.ndarray, truth: np.ndarray, most_features: int
    ) -> tuple[Callable[[Sequence[Any]], np.ndarray], float]:
        """A fit to all the rows, and the score of a fit to most of them on the rest."""
        describe, features = self._features
        used: Any = slice(None)
        if features.shape[1] > most_features:
            used = np.argsort(-features.getnnz(axis=0), kind="stable")[:most_features]
        features, cut = features[rows][:, used], max(2, round(_CHECKED_SHARE * len(rows)))
        trial = DummyClassifier() if truth.dtype.kind == "U" and len(set(truth[cut:])) < 2 else clone(learner)
        score = trial.fit(features[cut:], truth[cut:]).score(features[:cut], truth[:cut])
        learner.fit(features, truth)
        return lambda examples: learner.predict(describe(examples)[:, used]), float(score)

    @cached_property
    def _features(self) -> tuple[Callable[[Sequence[Any]], Any], Any]:
        """How to describe examples, and the descriptions of the training ones."""
        assert self._training is not None
        examples = self._training.examples
        if arrays := self._arrays:
            flat = arrays.flattened(examples)
            pca = PCA(min(_COMPONENTS, *flat.shape), random_state=self._seed).fit(flat)
            return lambda given: pca.transform(arrays.flattened(given)), pca.transform(flat)
        tfidf = TfidfVectorizer(analyzer=_with_pairs)
        return lambda given: tfidf.transform(words_of(given)), tfidf.fit_transform(words_of(examples))


def _with_function(learned: Judge, attribute: Attribute) -> Judge:
    """The user's function judges a text. One that it has no answer for is left to the learned judge."""
    function = custom_named(attribute.function.partition(":")[2])

    def read(texts: Sequence[str]) -> np.ndarray:
        answers = [label_key(own) if isinstance(own, str) else own for own in map(function.answer, texts)]
        guesses = zip(answers, learned.read(texts).tolist(), strict=True)
        return np.array([guess if answer is None else answer for answer, guess in guesses])

    return replace(
        learned, read=read, facts=learned.facts | {"method": f"function, else {learned.facts['method']}"}
    )


def word_counts(sentences: Sequence[str]) -> np.ndarray:
    """As the criterion `length` counts them: without punctuation."""
    return np.array([len(words) for words in words_of(sentences)], float)


def _with_pairs(words: list[str]) -> list[str]:
    return [*words, *map(" ".join, pairwise(words))] or [""]
