"""Spearman's correlation between people's scores for pairs and the cosines of their vectors."""

from typing import Any

import numpy as np
from scipy.stats import spearmanr
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import paired_cosine_distances

from polarized_vae import PolarizedVAE
from polarized_vae.data import Corpus
from polarized_vae.evaluation.metrics.bootstrap import RESAMPLES, interval

TFIDF: dict[str, dict[str, Any]] = {"words": {}, "trigrams": {"analyzer": "char_wb", "ngram_range": (3, 3)}}


def correlation(vectors: Any, corpus: Corpus) -> dict[str, Any]:
    """`vectors` has a row for each example. The interval is a bootstrap over pairs."""
    pairs = corpus.pairs
    cosines = 1 - paired_cosine_distances(vectors[pairs.left], vectors[pairs.right])
    scores = np.array(pairs.columns["score"], float)
    resamples = np.random.default_rng(0).integers(len(pairs), size=(RESAMPLES, len(pairs)))
    resampled = np.array([spearmanr(cosines[drawn], scores[drawn]).statistic for drawn in resamples])
    return {"spearman": spearmanr(cosines, scores).statistic, "interval": interval(resampled)}


def score_model(model: PolarizedVAE, corpus: Corpus) -> dict[str, Any]:
    codes = model.encode(corpus.examples)
    if model.config.embeddings:
        codes["backbone"] = model.erase(corpus.examples, [])
    return {name: correlation(means.astype(float), corpus) for name, means in codes.items()}


def score_tfidf(train: Corpus, corpus: Corpus) -> dict[str, Any]:
    """It is fitted to the scored sentences too, since it would otherwise ignore every word that is new."""
    scores = {}
    for name, settings in TFIDF.items():
        fitted = TfidfVectorizer(**settings).fit([*train.examples, *corpus.examples])
        scores[name] = correlation(fitted.transform(corpus.examples), corpus)
    return scores
