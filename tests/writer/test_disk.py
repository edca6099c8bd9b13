"""A saved file is whole, and is still the user's file."""

import errno
import os
from pathlib import Path

import pytest

from grammar.errors import BacklogError, RefusedError
from writer import disk


@pytest.fixture
def files(tmp_path):
    for name in ("a.md", "b.md"):
        Path(name).write_bytes(b"old")
    yield Path("a.md"), Path("b.md")
    assert not list(tmp_path.glob("*.tmp"))


def test_mode_and_symlink_are_kept(files):
    target, link = files[0], Path("link.md")
    target.chmod(0o640)
    link.symlink_to(target)
    disk.save({link: b"new"})
    assert (link.is_symlink(), target.read_bytes(), target.stat().st_mode & 0o777) == (True, b"new", 0o640)


def test_one_read_only_file_stops_the_save_of_all(files):
    files[1].chmod(0o444)
    with pytest.raises(BacklogError, match="read-only"):
        disk.save(dict.fromkeys(files, b"new"))
    assert [path.read_bytes() for path in files] == [b"old", b"old"]


def test_what_an_editor_saved_meanwhile_is_not_overwritten(files):
    files[1].write_bytes(b"theirs")
    with pytest.raises(RefusedError, match="something else saved"):
        disk.save(dict.fromkeys(files, b"new"), expected=dict.fromkeys(files, b"old"))
    assert [path.read_bytes() for path in files] == [b"old", b"theirs"]


def test_a_full_disk_leaves_the_old_file(files, monkeypatch):
    def fail(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(BacklogError, match="no space left"):
        disk.save({files[0]: b"new"})
    assert files[0].read_bytes() == b"old"


def test_a_new_file_gets_the_mode_of_any_other():
    Path("theirs.md").touch()
    disk.save({Path("ours.md"): b"new"})
    assert Path("ours.md").stat().st_mode == Path("theirs.md").stat().st_mode


def test_the_hint_for_a_read_only_file_can_be_typed(backlogc):
    (path := Path("my backlog.md")).write_text("- [ ] S-1: Dig\n- [ ] S-2: Sow\n")
    path.chmod(0o444)
    assert "chmod u+w 'my backlog.md'\n" in backlogc("done", "S-1", "-b", path, status=2).stderr
