import json
import random
import subprocess
import sys
from pathlib import Path

import filelock
import platformdirs
import pytest

import dsengine as ds
from dsengine.kit import Store
from dsengine.kit import store as store_module

VERSION_1 = (Path(__file__).parent / "data" / "scores-v1.json").read_bytes()
SCORES = [["ADA", 900], ["BO", 40]]


def is_table(rows):
    return isinstance(rows, list) and all(name.isalpha() and score >= 0 for name, score in rows)


def scores(**options):
    return Store("demo", "scores", default=[], validate=is_table, **options)


def add(store, name="CY"):
    return store.update(lambda rows: [*rows, (name, 1)])


@pytest.fixture
def path():
    path = scores().path
    path.parent.mkdir()
    return path


def test_a_first_run_is_quiet_and_writes_nothing():
    store = scores()
    assert (store.value, store.notice) == ([], None)
    assert not store.path.parent.exists()


def test_a_value_comes_back_as_the_next_run_will_see_it():
    assert add(scores()) == [["CY", 1]] == scores().value


def test_the_folder_is_the_users_own_unless_overridden(monkeypatch, tmp_path):
    monkeypatch.setenv("DSENGINE_HOME", str(tmp_path / "café"))
    assert scores().path == tmp_path / "café" / "demo" / "scores.json"
    monkeypatch.delenv("DSENGINE_HOME")
    monkeypatch.setattr(platformdirs, "user_data_path", lambda game, **_: tmp_path / "own" / game)
    assert scores().path == tmp_path / "own" / "demo" / "scores.json"


@pytest.mark.parametrize(
    "data", [VERSION_1, b"\xef\xbb\xbf" + VERSION_1.replace(b"\n", b"\r\n")], ids=["clean", "bom"]
)
def test_a_version_1_file_opens(path, data):
    path.write_bytes(data)
    assert (scores().value, scores().notice) == (SCORES, None)


def test_an_older_file_is_upgraded(path):
    path.write_bytes(VERSION_1)
    add(scores(version=2, upgrade=lambda rows, version: rows[:version]))
    assert json.loads(path.read_bytes()) == {"version": 2, "data": [["ADA", 900], ["CY", 1]]}


@pytest.mark.parametrize(
    "data",
    [
        b"",
        VERSION_1[:30],
        b"\x89PNG\r\n",
        b"[]",
        b"[" * 100_000,
        b'{"version": "1", "data": []}',
        b'{"version": 1, "data": [[1, 2]]}',
        b'{"version": 1, "data": [["A", Infinity]]}',
    ],
    ids=lambda data: repr(data[-12:]),
)
def test_a_damaged_file_is_set_aside(path, data):
    for number in (1, 2):
        path.write_bytes(data)
        store = scores()
        aside = f"scores.damaged-{number}.json"
        assert store.notice == f"scores.json was damaged. It is kept as {aside}."
        assert add(store) == [["CY", 1]] == scores().value
        assert path.with_name(aside).read_bytes() == data


def test_a_newer_file_is_left_alone(path):
    newer = b'{"version": 2, "tables": {}}'
    path.write_bytes(newer)
    store = scores()
    add(store)
    assert add(store, "DI") == [["CY", 1], ["DI", 1]]
    assert "newer version" in store.notice
    assert path.read_bytes() == newer


def test_a_read_only_file_is_used_but_not_replaced(path):
    path.write_bytes(VERSION_1)
    path.chmod(0o444)
    store = scores()
    add(store)
    assert add(store, "DI") == [*SCORES, ["CY", 1], ["DI", 1]]
    assert store.notice == "scores.json is read-only. Changes will not be saved."
    assert path.read_bytes() == VERSION_1


def test_a_folder_in_the_way_does_not_stop_play(path):
    path.mkdir()
    store = scores()
    assert add(store) == [["CY", 1]]
    assert "cannot be read" in store.notice


def test_a_change_made_while_locked_out_is_saved_with_the_next(path, monkeypatch):
    monkeypatch.setattr(store_module, "LOCK_SECONDS", 0.01)
    store = scores()
    with filelock.FileLock(f"{path}.lock"):
        add(store)
    assert "busy" in store.notice
    assert not path.exists()
    add(store, "DI")
    assert scores().value == [["CY", 1], ["DI", 1]]


def test_running_copies_lose_nothing():
    script = (
        "import sys; from dsengine.kit import Store, store; store.LOCK_SECONDS = 60\n"
        "count = Store('demo', 'count', default=0)\n"
        "for _ in range(40): count.update(lambda n: n + 1)\n"
        "sys.exit('numba' in sys.modules)"
    )
    copies = [subprocess.Popen([sys.executable, "-c", script]) for _ in range(3)]
    assert [copy.wait() for copy in copies] == [0, 0, 0]
    assert Store("demo", "count", default=0).value == 120


def test_memory_only_ignores_the_disk(path):
    path.write_bytes(VERSION_1)
    assert add(scores(memory=True)) == [["CY", 1]]
    assert path.read_bytes() == VERSION_1


def test_a_value_that_could_not_be_read_back_is_refused(path):
    path.write_bytes(VERSION_1)
    store = scores()
    with pytest.raises(ValueError, match="does not pass"):
        store.save([["A", -1]])
    assert store.value == scores().value == SCORES


@pytest.mark.parametrize("name", ["", "..", "../up", "a/b", "a\\b"])
def test_names_stay_inside_the_folder(name):
    with pytest.raises(ValueError, match="cannot name a file"):
        Store("demo", name, default=0)


def test_mangled_files_never_raise_and_are_never_lost(path):
    rng = random.Random(1)
    for _ in range(100):
        data = bytearray(VERSION_1)
        data[rng.randrange(len(data))] = rng.choice(b'[]{}",0129-e.\xff')
        path.write_bytes(data)
        assert is_table(scores().value)
        assert any(file.read_bytes() == data for file in path.parent.glob("*.json"))


def test_assigning_the_value_saves_it():
    Store("demo", "best", default=0).value = 5
    assert Store("demo", "best", default=0).value == 5


def test_a_headless_run_saves_nothing():
    class Winning(ds.Scene):
        def start(self):
            Store("demo", "best", default=0).save(9)

    ds.run(Winning, options=ds.RunOptions(headless=True, frames=1))
    assert Store("demo", "best", default=0).value == 0
