"""Archived stories leave the file, and the backlog says what it did."""

from pathlib import Path

import pytest

from compiler.compilation import compile_files
from compiler.lint import lint
from compiler.next_work import Schedule
from compiler.to_model import values_of
from grammar.errors import RefusedError
from grammar.patch import Patch, Policy
from tests.compiler.samples import FORMS, written
from tests.conftest import ROOT
from tests.writer.helpers import compiled, op
from writer.write import write

ARCHIVE = op("archive")


def applied(backlog, *ops):
    return write(backlog, Patch.of(ops), Policy.OPERATOR).after


def facts(backlog):
    stories = sorted((values_of(story) for story in backlog.stories.all), key=str)
    return stories, backlog.model.build_order, [each.stated for each in backlog.figures], Schedule(backlog).next_work()


def book(form):
    first = written(form, ("A-1", 3, "done"), ("A-2", 5, "done"))
    second = written(form, ("A-3", 2, "done"), ("A-4", 1, "todo", "A-1", "A-3"))
    return f"# Shop\n\nTotal: 11 pts\n\n## Epic 1: Cart (8 pts)\n\n{first}## Epic 2: Pay (1/2 done)\n\n{second}"


@pytest.mark.parametrize("form", FORMS)
def test_they_still_count_satisfy_dependencies_and_keep_their_ids(form):
    before = compiled(book(form))
    after = applied(before, ARCHIVE)
    assert (facts(after), lint(after)) == (facts(before), [])
    assert b"Build A-1" not in after.files["backlog.md"]
    assert applied(after, ARCHIVE).files == after.files
    grown = applied(after, op("add_story", title="Save", epic="1", points=2), op("set_status", "A-4", status="done"))
    assert grown.files["backlog.archive.md"] == after.files["backlog.archive.md"]
    assert (grown.model.stories[-2].id, [each.stated for each in grown.figures]) == ("A-5", [13, 10, 2, 2])
    assert facts(applied(grown, ARCHIVE)) == facts(grown)


@pytest.mark.parametrize(
    "text",
    [
        "# Backlog\n\n## To do\n\n- Paint\n\n## Done\n\n- Sand\n- Buy\n",
        "## High priority\r\n\r\n- [x] Sand\r\n  - [ ] Fine\r\n- [x] Buy\r\n\r\n## Low priority\r\n\r\n- [ ] Paint\r\n",
        "- [x] 1. Sand\n  - [x] 1.1 Fine\n- [x] 2. Buy\n  - [ ] 2.1 Pay\n- [ ] 3. Paint (depends on 1)\n",
        "- [x] T-1 Sand\n- [x] T-2 Buy\n- [ ] T-3 Mix\n- [ ] T-4 Paint (depends on T-1 to T-3)\n",
        "| ID | Story | Status |\n|-|-|-|\n| T-1 | Sand | Done |\n\n## Sprint 1\n\n- [x] T-1 Sand\n",
        "# Backlog\n\n**Sand it.** All over.\n\n**Status:** Done\n\n**Paint it.** Twice.\n\n**Status:** Open\n",
        (ROOT / "examples/writeback/after.md").read_text(encoding="utf-8"),
    ],
    ids=["board", "priorities", "sub-tasks", "range", "mention", "paragraphs", "example"],
)
def test_the_rest_is_read_as_it_was(text):
    before = compiled(text)
    after = applied(before, ARCHIVE)
    assert (facts(after), list(after.files)) == (facts(before), ["backlog.md", "backlog.archive.md"])
    assert (
        applied(after, op("add_story", title="Rest")).files["backlog.archive.md"] == after.files["backlog.archive.md"]
    )


def test_the_second_file_is_found_and_a_persons_own_is_not_touched(backlogc):
    Path("my-backlog.md").write_text(book("table"))
    Path("my-backlog.archive.md").write_text("Mine.\n")
    backlogc("archive", "-b", "my-backlog.md", status=1)
    assert (Path("my-backlog.md").read_text(), Path("my-backlog.archive.md").read_text()) == (book("table"), "Mine.\n")
    Path("my-backlog.archive.md").unlink()
    backlogc("archive", status=0)
    assert "3/4 done" in backlogc("status", status=0).stdout


def test_a_tool_keeps_them_in_its_own_place():
    task = b"---\nid: TASK-1\ntitle: Sand\nstatus: Done\n---\n"
    assert applied(compile_files({"backlog/tasks/task-1.md": task}), ARCHIVE).files == {
        "backlog/completed/task-1.md": task
    }
    board = "---\nkanban-plugin: board\n---\n\n## Todo\n\n- [ ] Paint\n\n## Done\n\n{}%% kanban:settings\n%%\n"
    after = applied(compiled(board.format("- [ ] Sand\n\n")), ARCHIVE)
    assert after.files["backlog.md"].decode() == board.format("***\n\n## Archive\n\n- [x] Sand\n\n")
    assert applied(after, ARCHIVE).files == after.files
    with pytest.raises(RefusedError, match="Spec Kit has no place"):
        applied(compile_files({"specs/a/tasks.md": b"- [x] T001 Sand\n"}), ARCHIVE)
