import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from polarized_vae.criteria import IndexLists

INDICES = st.lists(st.integers(0, 5), max_size=7)


def pack(lists):
    owners = np.repeat(np.arange(len(lists)), [len(each) for each in lists])
    return IndexLists.from_pairs(owners, np.array([x for each in lists for x in each], int), len(lists))


@given(st.lists(INDICES, min_size=6, max_size=6), INDICES, INDICES)
def test_contains_and_intersect_equal_naive_loops(lists, anchors, candidates):
    packed, arrays = pack(lists), (np.array(anchors, int), np.array(candidates, int))
    assert packed.contains(*arrays).tolist() == [[c in lists[a] for c in candidates] for a in anchors]
    shared = [[bool({*lists[a]} & {*lists[c]}) for c in candidates] for a in anchors]
    assert packed.intersect(*arrays).tolist() == shared


def test_draw_is_uniform_and_marks_empty_lists():
    rng = np.random.default_rng(0)
    lists = pack([[3], [0, 2, 3], [], []])
    assert lists.draw(np.array([3, 0, 2]), rng).tolist() == [-1, 3, -1]
    assert np.bincount(lists.draw(np.ones(3000, int), rng)) == pytest.approx([1000, 0, 1000, 1000], rel=0.1)
    assert IndexLists.empty(2).draw(np.arange(2), rng).tolist() == [-1, -1]
