import numpy as np
import pytest

from polarized_vae.config import MiningConfig
from polarized_vae.criteria import NothingMined, mine, values_of
from polarized_vae.data import Corpus, corpus_from
from polarized_vae.support.errors import InputError


def priced(numbers):
    cells = [None if number is None else str(number) for number in numbers]
    return Corpus([f"item {index}" for index in range(len(cells))], {"price": cells})


def negatives(numbers, **settings):
    everyone = np.arange(len(numbers))
    return mine("value:price", priced(numbers), MiningConfig(**settings)).unlike(everyone, everyone)


def test_positives_are_the_nearest_negatives_the_distant_and_blanks_neither():
    tenths = [*np.random.default_rng(0).integers(-30, 30, size=50).tolist(), None, None]
    corpus = priced([None if each is None else each / 10 for each in tenths])
    relation = mine("value:price", corpus, MiningConfig(alike=0.2, unlike=0.7, positives=4))
    gaps, everyone = np.abs(np.subtract.outer(*[np.array(tenths, float)] * 2)), np.arange(52)
    for anchor in everyone:
        nearest = sorted(gap for gap in np.delete(gaps[anchor], anchor) if gap <= 2)[:4]
        assert gaps[anchor, relation.positives[anchor]].tolist() == nearest
    assert (relation.unlike(everyone, everyone) == (gaps >= 7)).all()


def test_default_thresholds_follow_the_unit_and_ignore_an_outlier():
    numbers = np.random.default_rng(0).integers(1000, size=100)
    usual = negatives(numbers)
    assert 0.5 < usual.mean() < 0.8
    assert (negatives(numbers / 1e6) == usual).all()
    assert (negatives([*numbers[:-1], 1e15]) == usual).mean() > 0.95


@pytest.mark.parametrize("numbers", [[1, 2, 3, 4, 5] * 8, [0] * 38 + [1] * 2])
def test_by_default_a_few_steps_are_all_told_apart(numbers):
    assert (negatives(numbers) == np.not_equal.outer(numbers, numbers)).all()


@pytest.mark.parametrize("settings", [{"alike": 60}, {"unlike": 2}])
def test_one_threshold_may_be_set_alone(settings):
    assert negatives([*range(100), 5], **settings).any()


def test_values_are_numbers_or_lengths_and_other_criteria_have_none():
    corpus = Corpus(["Hello, you.", "No", "?"], {"price": ["2,5", None, "-3"]})
    assert values_of("value:price", corpus) == [2.5, None, -3]
    assert values_of("length", corpus) == [2, 1, 0]
    assert [values_of(name, corpus) for name in ("overlap", "tree", "meaning", "none")] == [None] * 4


@pytest.mark.parametrize(
    ("numbers", "error", "message"),
    [
        ([1, "cheap", 2], InputError, "'cheap' in the column 'price' is not a number.*label:price"),
        ([1, "inf", 2], InputError, "'inf' in the column"),
        ([3, 3, None], NothingMined, "is 3 wherever it is given"),
        ([None, None], NothingMined, "blank for every example"),
        ([1, 2], NothingMined, "no positives"),
    ],
)
def test_a_mistake_is_refused_with_its_mend(numbers, error, message):
    with pytest.raises(error, match=message):
        negatives(numbers)


@pytest.mark.parametrize(("cell", "message"), [("cheap", "not a number"), ("1.200", "ambiguous")])
def test_a_bad_number_is_refused_by_its_file_and_line(tmp_path, cell, message):
    (tmp_path / "a.csv").write_text(f"text;price\na;950\n\nb;{cell}\n")
    with pytest.raises(InputError, match=rf"a\.csv, line 4: .*{message}"):
        mine("value:price", corpus_from(tmp_path / "a.csv"), MiningConfig())
