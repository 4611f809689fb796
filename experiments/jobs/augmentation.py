"""Test accuracy of intent classifiers that have five examples of each intent, and their rewrites."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from experiments.jobs.baselines import contextual_substitutions, minilm_vectors
from experiments.jobs.clinc import draw, read_split
from polarized_vae import PolarizedVAE
from polarized_vae.text.pretrained.check import BUNDLED, Check

INTENTS, EXAMPLES, DRAWS, COUNT = 50, 5, 3, 4


def measure(model: PolarizedVAE, data: Path) -> dict[str, Any]:
    train, test = (read_split(data, split) for split in ("train", "test"))
    draws = [_one_draw(model, draw(train, INTENTS, EXAMPLES, seed), test, seed) for seed in range(DRAWS)]
    mean = {name: pd.DataFrame([own[name] for own in draws]).mean().to_dict() for name in draws[0]}
    return {"intents": INTENTS, "examples": EXAMPLES, "count": COUNT, "mean": mean, "draws": draws}


def _one_draw(model: PolarizedVAE, rows: pd.DataFrame, test: pd.DataFrame, seed: int) -> dict[str, Any]:
    ours, copies = model.augment(rows, count=COUNT), rows.loc[rows.index.repeat(COUNT)]
    tables = {
        "original": rows,
        "repeated": pd.concat([rows, copies]),
        "ours": ours,
        "ours_safe": ours[~(ours["confidence"] < Check.load(BUNDLED).threshold)],
    }
    if find_spec("nlpaug"):
        substituted = contextual_substitutions(rows["text"].tolist(), COUNT, seed)
        tables["nlpaug"] = pd.concat([rows, copies.assign(text=substituted)])
    test = test[test["intent"].isin(rows["intent"])]
    texts = list({text for table in [test, *tables.values()] for text in table["text"]})
    vectors = pd.DataFrame(minilm_vectors(texts), index=texts)
    scores = {name: _accuracies(table, test, vectors) for name, table in tables.items()}
    scores["ours"]["confidence"] = ours["confidence"].mean()
    return scores


def _accuracies(train: pd.DataFrame, test: pd.DataFrame, vectors: pd.DataFrame) -> dict[str, float]:
    """With scikit-learn's default settings, so nothing is tuned."""
    tfidf = make_pipeline(TfidfVectorizer(), LogisticRegression(max_iter=1000)).fit(
        train["text"], train["intent"]
    )
    minilm = LogisticRegression(max_iter=1000).fit(vectors.loc[train["text"]], train["intent"])
    return {
        "rows": len(train),
        "tfidf": tfidf.score(test["text"], test["intent"]),
        "minilm": minilm.score(vectors.loc[test["text"]], test["intent"]),
    }
