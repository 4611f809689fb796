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


def test_one_over_long_text_is_refused_with_the_setting_that_keeps_every_example():
    corpus, dev = corpus_from([*TEXTS, "word " * 301]), corpus_from(["short", "other " * 320])
    with pytest.raises(InputError, match=r"2 of 43 .* than 300 words.*row 2\).*--set text\.max_words=320"):
        tokenized(corpus, dev, [], resolve_config("general"))
    dataset = tokenized(corpus, dev, [], resolve_config("general", settings={"text.max_words": 320}))
    assert (len(dataset.train), len(dataset.dev)) == (41, 2)
    with pytest.raises(InputError, match=r"allows at most 250 .* --recipe general"):
        tokenized(corpus, dev, [], resolve_config("strong", settings={"subspaces.*.criterion": "length"}))


def test_a_vector_with_a_nan_is_refused_by_its_row():
    vectors = np.arange(120.0).reshape(40, 3)
    vectors[16, 1] = np.nan
    with pytest.raises(InputError, match=r"row 17: .*holds NaN"):
        split(vectors, "vectors")
