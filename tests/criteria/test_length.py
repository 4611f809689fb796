import numpy as np

from polarized_vae.config import MiningConfig
from polarized_vae.criteria import mine
from polarized_vae.data import Corpus


def test_positives_are_the_nearest_in_words_and_negatives_the_distant():
    lengths = np.random.default_rng(0).integers(1, 25, size=60)
    corpus = Corpus.from_texts(
        ", ".join([f"w{index}"] * length) + "." for index, length in enumerate(lengths)
    )
    relation = mine("length", corpus, MiningConfig(alike=2, unlike=5, positives=6))
    gaps, everyone = np.abs(lengths[:, None] - lengths), np.arange(60)
    for anchor in everyone:
        nearest = sorted(gap for gap in np.delete(gaps[anchor], anchor) if gap <= 2)[:6]
        assert gaps[anchor, relation.positives[anchor]].tolist() == nearest
    assert (relation.unlike(everyone, everyone) == (gaps >= 5)).all()
