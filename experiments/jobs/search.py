"""How often a row's nearest other row has its intent."""

from pathlib import Path
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from experiments.jobs.baselines import minilm_vectors
from experiments.jobs.clinc import draw, read_split
from polarized_vae import PolarizedVAE

INTENTS, EXAMPLES = 30, 100


def measure(model: PolarizedVAE, data: Path) -> dict[str, Any]:
    rows = draw(read_split(data, "train"), INTENTS, EXAMPLES, seed=0)
    texts, intents = rows["text"].tolist(), rows["intent"].to_numpy()
    found = model.search(texts, texts, subspace="semantics", count=2)
    nearest = {
        "ours": [next(hit.position for hit in hits if hit.position != row) for row, hits in enumerate(found)],
        "minilm": _nearest(minilm_vectors(texts)),
        "tfidf": _nearest(TfidfVectorizer().fit_transform(texts)),
    }
    shares = {name: float(np.mean(intents[own] == intents)) for name, own in nearest.items()}
    return {"rows": len(rows), "intents": INTENTS, "same_intent": shares}


def _nearest(vectors: Any) -> np.ndarray:
    similarities = cosine_similarity(vectors)
    np.fill_diagonal(similarities, -np.inf)
    return similarities.argmax(1)
