"""What every test shares: seeded Hypothesis, private user folders, and exact screenshots."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings
from PIL import Image

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--update-golden", action="store_true", help="rewrite reference screenshots")


@pytest.fixture(autouse=True)
def private_user_folders(tmp_path_factory, monkeypatch):
    """Keep the tests away from the scores and settings of whoever runs them."""
    monkeypatch.setenv("DSENGINE_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture
def golden(request, tmp_path):
    """`golden(frame, name)` compares with `golden/NAME.png` beside the test, pixel for pixel."""

    def check(frame, name):
        path = Path(request.path).parent / "golden" / f"{name}.png"
        actual = np.ascontiguousarray(frame[..., :3])
        if request.config.getoption("--update-golden"):
            path.parent.mkdir(exist_ok=True)
            Image.fromarray(actual).save(path, optimize=True)
        assert path.exists(), f"{path} is missing. Run with --update-golden, then look at it."
        with Image.open(path) as image:
            expected = np.asarray(image.convert("RGB"))
        if not np.array_equal(actual, expected):
            report = tmp_path / f"{name}.png"
            Image.fromarray(np.hstack([expected, actual, expected ^ actual])).save(report)
            pytest.fail(f"{name} differs. Expected, actual and difference: {report}")

    return check
