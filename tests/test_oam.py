import numpy as np
import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from dsengine import OutOfSlotsError, SlotAllocator


def full():
    slots = SlotAllocator()
    for _ in range(128):
        slots.allocate()
    return slots


def test_slots_come_in_order_from_zero():
    slots = SlotAllocator()
    assert [slots.allocate() for _ in range(128)] == list(range(128))


def test_the_lowest_freed_slot_is_reused_first():
    slots = full()
    for slot in (90, 7, 40):
        slots.free(slot)
    assert [slots.allocate() for _ in range(3)] == [7, 40, 90]


def test_a_million_creations_and_removals_never_run_out():
    slots = full()
    for turn in range(1_000_000):
        slots.free(turn % 128)
        assert slots.allocate() == turn % 128


def test_the_129th_request_fails_and_changes_nothing():
    slots = full()
    with pytest.raises(OutOfSlotsError, match="all 128 are in use"):
        slots.allocate()
    assert list(slots) == list(range(128))


def test_a_double_free_fails_and_changes_nothing():
    slots = full()
    slots.free(5)
    with pytest.raises(ValueError, match="slot 5: it is not in use"):
        slots.free(5)
    assert len(slots) == 127


@pytest.mark.parametrize("slot", [-1, 128])
def test_a_slot_out_of_range_is_refused(slot):
    slots = full()
    with pytest.raises(ValueError, match="from 0 to 127"):
        slots.free(slot)
    assert slot not in slots
    assert len(slots) == 128


def test_slots_may_be_numpy_integers():
    slots = full()
    slots.free(np.uint8(100))
    assert np.int64(100) not in slots
    assert np.int64(101) in slots


class AgainstASet(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.slots, self.model = SlotAllocator(6), set()

    @rule()
    def allocate(self):
        if free := set(range(6)) - self.model:
            assert self.slots.allocate() == min(free)
            self.model.add(min(free))
        else:
            with pytest.raises(OutOfSlotsError):
                self.slots.allocate()

    @rule(slot=st.integers(-1, 6))
    def free(self, slot):
        if slot in self.model:
            self.slots.free(slot)
            self.model.remove(slot)
        else:
            with pytest.raises(ValueError, match="cannot free"):
                self.slots.free(slot)

    @invariant()
    def agrees(self):
        assert list(self.slots) == sorted(self.model)
        assert len(self.slots) == len(self.model)


TestAgainstASet = AgainstASet.TestCase
