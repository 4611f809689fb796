from operator import itemgetter
from types import SimpleNamespace

import numpy as np
import pytest

from polarized_vae.config import MiningConfig
from polarized_vae.criteria import custom_criteria, kind_of, likeness, mine, values_of
from polarized_vae.data import Corpus
from polarized_vae.support.errors import InputError

CORPUS = Corpus([f"{'abc'[index % 3]} {index}" for index in range(30)])
EVERYONE = np.arange(30)
SAME = EVERYONE[:, None] % 3 == EVERYONE % 3


def mined(given, corpus=CORPUS, **settings):
    with custom_criteria({"topic": given, "rest": "none"}) as subspaces:
        assert subspaces == {"topic": "custom:topic", "rest": "none"}
        return mine("custom:topic", corpus, MiningConfig(**settings)), kind_of("custom:topic", corpus)


def same_letter(texts):
    return [(i, j) for i, a in enumerate(texts) for j, b in enumerate(texts) if a[0] == b[0]]


@pytest.mark.parametrize(
    ("given", "kind"),
    [
        (lambda text, end=1: text[:end], "label"),
        (itemgetter(0), "label"),
        ({text: text[0] for text in CORPUS.examples}, "label"),
        (lambda text: np.int64(ord(text[0])), "value"),
        (lambda a, b: a[0] == b[0], "score"),
        (lambda a, b: 0.9 if a[0] == b[0] else -3, "score"),
        (SimpleNamespace(values=lambda texts: np.array([text[0] for text in texts])), "label"),
        (SimpleNamespace(pairs=same_letter), "pairs"),
        (SimpleNamespace(pairs=lambda texts: [(0, 1, 0.2), *((*p, 3) for p in same_letter(texts))]), "score"),
        (SimpleNamespace(encode=lambda texts: np.eye(3)[[ord(text[0]) % 3 for text in texts]]), "embedding"),
    ],
)
def test_every_form_of_one_likeness_mines_the_same(given, kind):
    relation, found_kind = mined(given, positives=20)
    assert (relation.positives.contains(EVERYONE, EVERYONE) == SAME & ~np.eye(30, dtype=bool)).all()
    assert (relation.unlike(EVERYONE, EVERYONE) == ~SAME).all()
    assert found_kind == kind


def test_a_function_of_one_example_gives_values_is_asked_once_and_is_gone_afterwards():
    asked = []

    def size(text):
        asked.append(text)
        return {"a": 1e-7, "b": float("nan"), "c": None}[text[0]]

    with custom_criteria({"size": size, "pair": lambda a, b: 1 / 0}):
        assert values_of("custom:size", CORPUS) == [1e-7, None, None] * 10
        assert values_of("custom:size", CORPUS.select([3])) == [1e-7]
        assert values_of("custom:pair", CORPUS) is None
    assert asked == CORPUS.examples
    assert values_of("custom:size", CORPUS) is None
    with pytest.raises(InputError, match=r"Python function.*subspaces=\{'size': function\}"):
        mine("custom:size", CORPUS, MiningConfig())


def test_a_changed_function_is_not_served_from_the_cache():
    assert mined(lambda a, b: a[0] == b[0])[0].unlike(EVERYONE[:1], EVERYONE[1:2])
    assert not mined(lambda a, b: len(a) == len(b))[0].unlike(EVERYONE[:1], EVERYONE[1:2])


@pytest.mark.parametrize(("classes", "scarce"), [(2, True), (200, False)])
def test_in_a_large_corpus_calls_are_bounded_and_unasked_pairs_are_negatives_only_if_alike_ones_are_rare(
    monkeypatch, classes, scarce
):
    monkeypatch.setattr(likeness, "CALLS", 100)
    corpus, calls = Corpus([f"k{index % classes} n{index // classes}" for index in range(600)]), []
    with custom_criteria({"topic": lambda a, b: calls.append(1) or a.split()[0] == b.split()[0]}):
        relation = mine("custom:topic", corpus, MiningConfig())
    everyone = np.arange(600)
    same, unlike = everyone[:, None] % classes == everyone % classes, relation.unlike(everyone, everyone)
    assert len(calls) <= 600 * likeness.CALLS_PER_EXAMPLE
    assert relation.negatives_are_scarce == scarce
    assert same[relation.positives.contains(everyone, everyone)].all()
    assert (relation.positives.counts > 0).mean() > 0.9
    assert not same[unlike].any() if scarce else unlike.mean() > 0.98


def test_arrays_reach_the_function_as_arrays(tmp_path):
    np.save(tmp_path / "x.npy", np.arange(8.0).reshape(4, 2))
    corpus = Corpus([f"{tmp_path / 'x.npy'}#3", "array:1"], medium="vectors", arrays={"array:1": np.ones(2)})
    with custom_criteria({"size": np.sum}):
        assert values_of("custom:size", corpus) == [13, 2]


def test_an_error_in_the_function_names_the_example():
    with pytest.raises(KeyError) as caught:
        mined(lambda text: {"a": 1}[text[0]])
    assert "'b 1'" in caught.value.__notes__[0]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (3, "cannot be a int"),
        (dict, r"is a class. Give an instance: dict\(\)"),
        (lambda a, b, c: 1, r"takes \(a, b, c\)"),
        (str.split, r"gave \['a', '0'\]. For one example"),
        (lambda text: "x" if text[0] == "a" else 2, "both a label, 'x', and a number, 2"),
        (lambda a, b: "yes", "gave 'yes'. For two examples"),
        (lambda a, b: False, "one answer for all 435 pairs"),
        (SimpleNamespace(values=lambda texts: ["a"]), "1 values for 30 examples"),
        (SimpleNamespace(pairs=lambda texts: [(0, 30)]), "i and j from 0 to 29"),
        (SimpleNamespace(encode=lambda texts: np.ones(30)), "2-D array of numbers with 30 rows"),
        (SimpleNamespace(encode=lambda texts: np.full((30, 2), np.nan)), "finite numbers"),
    ],
)
def test_a_mistake_is_refused_with_its_mend(given, message):
    with pytest.raises(InputError, match=message):
        mined(given)
