import copy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dsengine.errors import LimitError
from dsengine.kit import Pool


def test_the_last_item_fills_the_gap():
    pool = Pool("abcd")
    pool.remove(pool[1])
    assert list(pool) == ["a", "d", "c"]


def test_equal_items_are_told_apart():
    first, second = [], []
    pool = Pool([first, second])
    pool.remove(second)
    assert first in pool
    assert second not in pool


@given(st.lists(st.integers(0, 19), min_size=20, max_size=20))
def test_a_loop_visits_each_survivor_once_whatever_changes(victims):
    items = [[number] for number in range(20)]
    pool, visited, gone = Pool(items), [], set()
    for item in pool:
        visited.append(item[0])
        pool.discard(items[victims[item[0]]])
        pool.add(["new"])
    expected = []
    for number in range(20):
        if number not in gone:
            expected.append(number)
            gone.add(victims[number])
    assert visited == expected
    assert len(pool) == len(list(pool)) == 20 - len(gone) + len(expected)


def test_clearing_ends_a_loop():
    pool = Pool("abc")
    assert [(item, pool.clear()) for item in pool] == [("a", None)]


def test_misuse_is_explained():
    pool = Pool(["a"], capacity=1)
    assert pool.full
    with pytest.raises(LimitError, match="at most 1"):
        pool.add("b")
    with pytest.raises(ValueError, match="already"):
        pool.add(pool[0])
    with pytest.raises(ValueError, match="not in"):
        pool.remove("b")


def test_a_deep_copy_knows_its_own_items():
    twin = copy.deepcopy(Pool([[1], [2]], capacity=2))
    assert twin.full
    twin.remove(twin[0])
    assert list(twin) == [[2]]
