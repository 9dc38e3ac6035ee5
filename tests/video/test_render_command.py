import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import Image

from dsengine.cli import main

SCENES = Path(__file__).parent / "data" / "scenes"


def test_each_snapshot_becomes_a_png(tmp_path):
    paths = [SCENES / "blend-03.npz", SCENES / "hblank-02.npz"]
    assert main(["render", *map(str, paths), "--out", str(tmp_path / "new")]) == 0
    for path in paths:
        with Image.open(tmp_path / "new" / f"{path.stem}.png") as image, np.load(path) as stored:
            np.testing.assert_array_equal(np.asarray(image) >> 2, stored["expected"])


def test_one_bad_file_stops_them_all(tmp_path, capsys):
    missing = tmp_path / "missing.npz"
    assert main(["render", str(SCENES / "blend-03.npz"), str(missing), "--out", str(tmp_path)]) == 1
    assert f"{missing}: cannot be read" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_two_snapshots_with_one_stem_are_refused(tmp_path, capsys):
    twin = shutil.copy(SCENES / "blend-04.npz", tmp_path / "Blend-03.npz")
    assert main(["render", str(SCENES / "blend-03.npz"), str(twin), "--out", str(tmp_path)]) == 1
    assert "would overwrite the picture of" in capsys.readouterr().err


def test_help_does_not_load_numba():
    command = [sys.executable, "-X", "importtime", "-m", "dsengine", "render", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "--out DIR" in result.stdout
    assert "numba" not in result.stderr
