import errno
import os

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
