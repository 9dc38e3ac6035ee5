import copy
from collections import Counter
from random import Random as Twister

import pytest

from dsengine.kit import Random


def draws(random, count=5):
    return [random.random() for _ in range(count)]


def test_follows_the_mersenne_twister_sequence_that_python_guarantees():
    assert draws(Random(42), 2) == [0.6394267984578837, 0.025010755222666936]


def test_every_method_is_plain_arithmetic_on_that_sequence():
    # Seed 42 goes 0.639, 0.025, 0.275, 0.223, 0.736, 0.677, 0.892, 0.087.
    random = Random(42)
    assert random.randint(10, 19) == 16
    assert random.sign() == -1
    assert random.choice("abcd") == "b"
    assert random.chance(0.23)
    assert random.weighted({"x": 7, "never": 0, "y": 1, "z": 2}) == "y"
    assert random.uniform(100, 200) == pytest.approx(167.67, abs=0.01)
    items = [0, 1, 2]
    random.shuffle(items)
    assert items == [1, 0, 2]


def test_a_streams_seed_never_changes_or_old_replays_would_break():
    assert Random(-3).stream("é").random() == Twister("-3/'é'").random()


def test_streams_do_not_disturb_each_other():
    quiet, busy = Random(1), Random(1)
    draws(busy.stream("sparks"))
    assert draws(busy) == draws(quiet)
    assert draws(busy.stream("waves")) == draws(Random(1).stream("waves"))


def test_asking_for_a_stream_again_carries_on():
    random = Random(1)
    assert [random.stream("a").random() for _ in range(5)] == draws(Random(1).stream("a"))


def test_seeds_and_names_all_give_different_numbers():
    one = Random(1)
    streams = [one, Random(-1), one.stream("a"), one.stream("a/b"), one.stream("a").stream("b")]
    assert len({stream.random() for stream in streams}) == len(streams)


def test_a_copy_goes_its_own_way():
    random = Random(3)
    assert draws(copy.deepcopy(random)) == draws(random)


def test_randint_covers_both_ends_evenly():
    random = Random(5)
    counts = Counter(random.randint(-1, 2) for _ in range(8000))
    assert sorted(counts) == [-1, 0, 1, 2]
    assert all(1850 < count < 2150 for count in counts.values())


@pytest.mark.parametrize(
    ("method", "arguments", "message"),
    [
        ("randint", (2, 1), "no whole number"),
        ("choice", ([],), "nothing to choose"),
        ("weighted", ({},), "above 0"),
        ("weighted", ({"a": 2, "b": -1},), "0 or more"),
    ],
)
def test_impossible_draws_are_refused(method, arguments, message):
    with pytest.raises(ValueError, match=message):
        getattr(Random(), method)(*arguments)
