import numpy as np
import pytest

from polarized_vae.data import corpus_from
from polarized_vae.recipes import resolve_config
from polarized_vae.support.errors import InputError
from polarized_vae.training.dataset import tokenized

TEXTS = [f"request number {n}" for n in range(40)]


def split(source, recipe="general", **subspaces):
    return tokenized(corpus_from(source), None, [], resolve_config(recipe, subspaces=subspaces))


def test_a_class_of_one_example_stays_in_training():
    def with_labels(labels):
        return split({"text": TEXTS, "kind": labels}, content="overlap", kind="label:kind")

    drawn = with_labels(["a", "b"] * 20).dev.corpus.examples
    dataset = with_labels(["rare" if text == drawn[0] else "ab"[n % 2] for n, text in enumerate(TEXTS)])
    assert set(dataset.train.corpus.columns["kind"]) == {"a", "b", "rare"}
    assert len(dataset.dev) == len(drawn) and drawn[1] in dataset.dev.corpus.examples


def test_data_that_is_mostly_over_long_is_refused_with_its_longest_length():
    texts = [f"{n} " + "word " * (400 if n < 200 else 5) for n in range(266)]
    with pytest.raises(InputError, match=r"1 to 300 words.*row 1\).*longest has 401.*text\.max_words"):
        split(texts)


def test_a_vector_with_a_nan_is_refused_by_its_row():
    vectors = np.arange(120.0).reshape(40, 3)
    vectors[16, 1] = np.nan
    with pytest.raises(InputError, match=r"row 17: .*holds NaN"):
        split(vectors, "vectors")
