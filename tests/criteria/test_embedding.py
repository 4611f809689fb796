import json
from types import SimpleNamespace

import numpy as np
import pytest
from huggingface_hub import hf_hub_download

from polarized_vae.config import MiningConfig
from polarized_vae.criteria import embedding, mine
from polarized_vae.criteria.base import cosines
from polarized_vae.data import Corpus
from polarized_vae.support.errors import InputError

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
TEXTS = [
    "The physician examined her patient.",
    "A doctor checked on someone ill.",
    "Stocks fell sharply on Monday.",
    "Share prices dropped early this week.",
    "A puppy runs across the lawn.",
    "Small dogs are racing over grass.",
]


def clustered(size):
    rng = np.random.default_rng(0)
    vectors = rng.normal(size=(size // 10, 16)).repeat(10, 0) + 0.3 * rng.normal(size=(size, 16))
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)


@pytest.mark.parametrize(("cell", "recall"), [(4096, 1), (60, 0.95)])
def test_neighbours_are_those_of_a_naive_search_and_nearly_so_when_searched_in_cells(
    monkeypatch, cell, recall
):
    monkeypatch.setattr(cosines, "_CELL", cell)
    vectors = clustered(700)
    found = cosines.nearest_by_cosine(vectors, 3, -1, np.random.default_rng(0)).neighbours
    naive = [np.argsort(-vectors @ vector)[1:4] for vector in vectors]
    assert np.mean([np.isin(ours, true) for ours, true in zip(found, naive, strict=True)]) >= recall


def test_sentences_are_embedded_once_whatever_the_thresholds(monkeypatch):
    loads, vectors = [], clustered(100)
    model = SimpleNamespace(encode=lambda texts, **_: vectors[list(map(int, texts))])
    monkeypatch.setattr(embedding, "load_model", lambda name: loads.append(name) or model)
    corpus, everyone = Corpus(list(map(str, range(100)))), np.arange(100)
    mine("embedding:mine", corpus, MiningConfig())
    relation = mine("embedding:mine", corpus, MiningConfig(alike=0.9, unlike=0.1))
    assert loads == ["mine"]
    assert (vectors @ vectors.T)[relation.positives.contains(everyone, everyone)].min() > 0.899
    assert (relation.unlike(everyone, everyone) == (vectors @ vectors.T <= 0.1)).mean() > 0.999


def test_a_real_model_pairs_sentences_that_share_no_words():
    pytest.importorskip("sentence_transformers")
    try:
        hf_hub_download(MODEL, "model.safetensors")
    except OSError:
        pytest.skip(f"{MODEL} is neither downloaded nor in reach")
    relation = mine(f"embedding:{MODEL}", Corpus(TEXTS), MiningConfig(alike=0.3, positives=1))
    assert relation.positives.indices.tolist() == [1, 0, 3, 2, 5, 4]


def test_a_model_with_a_pickle_or_with_code_of_its_own_is_refused(tmp_path):
    pytest.importorskip("sentence_transformers")
    (tmp_path / "modules.json").write_text(
        json.dumps([{"idx": 0, "name": "0", "path": "", "type": "own.Module"}])
    )
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(InputError, match="no code of its own"):
        embedding.load_model(str(tmp_path))
    assert not (tmp_path / "ran").exists()
    (tmp_path / "2_Dense").mkdir()
    (tmp_path / "2_Dense" / "pytorch_model.bin").touch()
    with pytest.raises(InputError, match=r"2_Dense.pytorch_model\.bin is a pickle"):
        embedding.load_model(str(tmp_path))
