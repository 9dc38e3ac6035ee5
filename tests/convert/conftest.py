"""Each test runs the commands in an empty folder of its own."""

import pytest

from dsengine.cli import main
from tests.convert.support import tree


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(capsys):
    """`run("grit a.png -gt", "more")` must succeed. It returns all that was printed."""

    def run(words, *more):
        status = main([*words.split(), *more])
        printed = "".join(capsys.readouterr())
        assert status == 0, printed
        return printed

    return run


@pytest.fixture
def refuse(capsys):
    """`refuse("grit a.png -x")` must fail and change no file. It returns the message."""

    def refuse(words, *more):
        before = tree()
        assert main([*words.split(), *more]) == 1
        assert tree() == before
        return capsys.readouterr().err

    return refuse
