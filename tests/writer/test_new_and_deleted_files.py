"""One write may change, create and delete files."""

import subprocess
from pathlib import Path

import pytest

from backlog.operations.editing import change
from backlog.project import Project
from grammar.errors import BacklogError, RefusedError
from writer import disk
from writer.text.edit_buffer import EditBuffer, Line
from writer.write import Rewrite

BEFORE = {"a.md": b"- [x] US-1: One\r\n- [ ] US-2: Two\r\n", "b.md": b"- [ ] US-3: Three\r\n"}
AFTER = {"a.md": b"- [ ] US-2: Two\r\n", "done.md": b"# Done\r\n- [x] US-1: One\r\n"}


@pytest.fixture
def project(tmp_path):
    for name, data in BEFORE.items():
        Path(name).write_bytes(data)
    Path("backlogc.yaml").write_text("backlog: '*.md'\n")
    return Project(tmp_path)


def reshuffle(backlog):
    buffer = EditBuffer(backlog)
    buffer.create_file("done.md", [Line("# Done"), *buffer.take("a.md", 1, 1)])
    buffer.remove_file("b.md")
    return Rewrite(backlog, backlog.recompiled(buffer.render()[0]))


def on_disk():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.suffix in (".md", ".tmp")}


def test_all_three_are_saved_together(project):
    rewrite = change(project, reshuffle, save=True)
    assert on_disk() == AFTER
    assert [(story.id, story.file) for story in rewrite.after.model.stories] == [("US-2", "a.md"), ("US-1", "done.md")]


def test_git_applies_their_diff(project):
    subprocess.run(
        ["git", "apply", "--whitespace=nowarn"], input=change(project, reshuffle, save=False).diff, check=True
    )
    assert on_disk() == AFTER


def test_a_file_that_appeared_meanwhile_is_not_overwritten(project):
    def overtaken(backlog):
        Path("done.md").write_bytes(b"theirs")
        return reshuffle(backlog)

    with pytest.raises(RefusedError, match="something else saved"):
        change(project, overtaken, save=True)
    assert on_disk() == BEFORE | {"done.md": b"theirs"}


def test_nothing_is_swapped_or_deleted_if_one_file_cannot_be_staged(project):
    with pytest.raises(BacklogError, match="cannot save"):
        disk.save({Path("b.md"): None, Path("a.md"): b"new", Path("no/such/folder.md"): b"new"})
    assert on_disk() == BEFORE


def test_a_read_only_file_is_not_deleted(project):
    Path("b.md").chmod(0o444)
    with pytest.raises(BacklogError, match="read-only"):
        change(project, reshuffle, save=True)
    assert on_disk() == BEFORE
