import errno
import os
import subprocess
import sys
import time

import pytest

from dsengine import BadFileError
from dsengine.files import read_bytes, read_text, write_file, write_files


def test_a_file_over_the_limit_is_refused(tmp_path):
    (tmp_path / "big").write_bytes(bytes(11))
    assert read_bytes(tmp_path / "big", limit=11) == bytes(11)
    with pytest.raises(BadFileError, match="big: is over the limit of 10 bytes"):
        read_bytes(tmp_path / "big", limit=10)


def test_a_byte_order_mark_is_dropped(tmp_path):
    (tmp_path / "text").write_bytes(b"\xef\xbb\xbfcaf\xc3\xa9")
    assert read_text(tmp_path / "text", limit=99) == "café"


def test_one_file_that_cannot_be_written_leaves_the_others_alone(tmp_path):
    (tmp_path / "first").write_bytes(b"old")
    (tmp_path / "second").mkdir()
    with pytest.raises(BadFileError, match="second: is a folder"):
        write_files({tmp_path / "first": b"new", tmp_path / "second": b"new"})
    assert (tmp_path / "first").read_bytes() == b"old"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["first", "second"]


def test_a_full_disk_leaves_the_old_file(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    write_file(tmp_path / "scores", b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(BadFileError, match="No space left"):
        write_file(tmp_path / "scores", b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_a_failed_write_takes_away_the_folders_that_it_made_and_no_others(tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "taken").mkdir()
    names = ("empty/new/deep/a", "new/../empty/b", "taken")
    with pytest.raises(BadFileError, match="taken: is a folder"):
        write_files({tmp_path / name: b"new" for name in names})
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["empty", "taken"]


STALLED_SAVE = """
import os, sys
from dsengine.files import write_file

def stall(descriptor):
    print(flush=True)
    sys.stdin.readline()

os.fsync = stall
write_file(sys.argv[1], b"child")
"""


def stalled_save(path):
    """A process that has written its draft, and waits for its input before each rename."""
    command = [sys.executable, "-c", STALLED_SAVE, path]
    child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert child.stdout.readline()
    return child


def killed_save(path):
    with stalled_save(path) as child:
        child.kill()


def contents(folder):
    return sorted(path.read_bytes() for path in folder.iterdir())


def test_killed_saves_leave_one_draft_which_the_next_save_clears(tmp_path):
    write_file(tmp_path / "scores", b"old")
    for _ in range(3):
        killed_save(tmp_path / "scores")
    assert (tmp_path / "scores").read_bytes() == b"old"
    assert contents(tmp_path) == [b"child", b"old"]
    write_file(tmp_path / "scores", b"new")
    assert contents(tmp_path) == [b"new"]


def test_another_files_draft_is_cleared_after_an_hour_and_a_users_files_never(tmp_path):
    killed_save(tmp_path / "never-saved-again.gif")
    for name in (".scores.tmp", ".0123456789abcdef.tmp", ".dsengine-notes.tmp"):
        (tmp_path / name).write_bytes(b"mine")
    for minutes, drafts in ((59, [b"child"]), (61, [])):
        for path in tmp_path.iterdir():
            os.utime(path, (0, time.time() - 60 * minutes))
        write_file(tmp_path / "scores", b"new")
        assert contents(tmp_path) == [*drafts, b"mine", b"mine", b"mine", b"new"]


def test_a_save_succeeds_however_often_others_overtake_it(tmp_path):
    with stalled_save(tmp_path / "scores") as child:
        write_file(tmp_path / "scores", b"first")
        os.write(child.stdin.fileno(), b"\n")
        child.stdout.readline()
        write_file(tmp_path / "scores", b"second")
    assert (child.returncode, contents(tmp_path)) == (0, [b"child"])
