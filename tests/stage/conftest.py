import pytest

import dsengine as ds


@pytest.fixture
def screen():
    return ds.Screen()
