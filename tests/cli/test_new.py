import importlib.metadata
import json
import subprocess
import sys
import tomllib

import pytest

from dsengine.cli import main


def project_of(folder):
    assert main(["new", str(folder)]) == 0
    return tomllib.loads((folder / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def test_the_new_games_own_tests_pass(tmp_path):
    assert project_of(tmp_path / "Café (2)")["name"] == "caf-2"
    command = [sys.executable, "-m", "pytest", "-q"]
    done = subprocess.run(command, cwd=tmp_path / "Café (2)", capture_output=True, text=True)
    assert "3 passed" in done.stdout, done.stdout


def test_nothing_is_written_if_any_file_is_in_the_way(tmp_path, capsys):
    (tmp_path / "pyproject.toml").write_text("mine")
    assert main(["new", str(tmp_path)]) == 1
    assert "pyproject.toml: is already there" in capsys.readouterr().err
    assert [(it.name, it.read_text()) for it in tmp_path.iterdir()] == [("pyproject.toml", "mine")]


def test_a_game_cannot_take_the_name_of_its_dependency(tmp_path):
    assert project_of(tmp_path / "DSengine")["name"] == "my-game"


@pytest.mark.parametrize(
    ("origin", "expected"),
    [
        ({"url": "file:///my%20code/ds", "dir_info": {}}, "file:///my%20code/ds"),
        (
            {"url": "https://example.org/ds", "vcs_info": {"vcs": "git", "commit_id": "abc"}},
            "git+https://example.org/ds@abc",
        ),
    ],
)
def test_dsengine_is_required_from_where_this_copy_came(tmp_path, monkeypatch, origin, expected):
    (tmp_path / "direct_url.json").write_text(json.dumps(origin))
    installed = importlib.metadata.Distribution.at(tmp_path)
    monkeypatch.setattr(importlib.metadata, "distribution", lambda name: installed)
    assert project_of(tmp_path / "game")["dependencies"] == [f"dsengine @ {expected}"]
