import numpy as np

from dsengine.video import registers as reg


def test_fields_read_and_pack():
    assert reg.field(0xD293, reg.BG_SIZE) == 3
    assert reg.field(0xD293, reg.BG_MAP_BLOCK) == 0x12
    assert reg.pack(reg.OBJ_PRIORITY, 2) == 0x0800


def test_a_negative_value_wraps_into_its_field_and_back():
    assert reg.pack(reg.OBJ_X, -3) == 509
    assert reg.signed(0xC000 | 509, reg.OBJ_X) == -3
    assert reg.signed(255, reg.OBJ_X) == 255


def test_fields_of_whole_arrays():
    assert reg.field(np.array([0x4000, 0x8001], np.uint16), reg.OBJ_SHAPE).tolist() == [1, 2]
