from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from statsmodels.stats.inter_rater import fleiss_kappa as their_kappa
from statsmodels.stats.proportion import proportion_confint

from polarized_vae.study.statistics import fleiss_kappa, wilson_interval


@pytest.mark.parametrize(("items", "raters", "categories"), [(100, 5, 3), (7, 2, 2), (30, 14, 6), (1, 9, 3)])
def test_kappa_equals_that_of_statsmodels(items, raters, categories):
    rng = np.random.default_rng(0)
    table = rng.multinomial(raters, rng.dirichlet(np.ones(categories), items))
    assert fleiss_kappa(Counter(dict(enumerate(row))) for row in table) == pytest.approx(their_kappa(table))


def test_with_unfinished_raters_kappa_counts_the_agreeing_pairs_of_each_item():
    items = ["aab", "cc", "abcca", "bbbb", "ab"]
    observed = np.mean([np.mean([one == other for one, other in permutations(item, 2)]) for item in items])
    chance = np.mean([np.mean([x == y for x in one for y in other]) for one in items for other in items])
    assert fleiss_kappa(map(Counter, [*items, "a", ""])) == pytest.approx((observed - chance) / (1 - chance))


@pytest.mark.parametrize(
    ("items", "kappa"), [([], None), (["a", "b"], None), (["aaa", "aa", "b"], None), (["aaa", "bb"], 1)]
)
def test_kappa_with_no_votes_one_rater_or_full_agreement(items, kappa):
    assert fleiss_kappa(map(Counter, items)) == kappa


@pytest.mark.parametrize(("wins", "trials"), [(0, 100), (100, 100), (37, 100), (12.5, 40), (1, 1)])
def test_the_interval_equals_that_of_statsmodels(wins, trials):
    theirs = proportion_confint(wins, trials, method="wilson")
    assert wilson_interval(wins, trials) == pytest.approx(theirs, abs=1e-12)
