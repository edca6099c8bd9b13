from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from compiler.compilation import compile_files
from grammar.errors import RefusedError
from grammar.patch import Patch, Policy
from writer.write import write

FIRST = """\
---
# Agreed in March.
id: "TASK-1"
title: >-
  Dark theme for
  every page
status: 'To Do'  # not yet
assignee: @ana
created_date: '2026-03-01'
dependencies:
  - TASK-2 # the big one
  - TASK-3
version: 1.10
---

## Description

Easy on the eyes.

## Acceptance Criteria
<!-- AC:BEGIN -->
- [ ] #1 A switch
<!-- AC:END -->
"""
NAME = "backlog/tasks/task-1 - Dark-theme.md"


def task(number, status="To Do", more=""):
    return f"---\nid: TASK-{number}\ntitle: Task number {number}\nstatus: {status}\n{more}---\n"


@pytest.fixture
def board(folder):
    return folder.write(
        {
            "backlog/config.yml": 'statuses: ["To Do", "Cooking", "Served"]\n',
            NAME: FIRST,
            "backlog/tasks/readme.md": "# Tasks\n\n- [ ] Read me\n",
            "backlog/completed/task-2 - Old.md": task(2),
            "backlog/archive/tasks/task-3 - Gone.md": task(3, "Cooking"),
            "backlog/drafts/draft-1 - Idea.md": task(9),
        }
    )


def test_folders_and_the_tools_own_statuses_count(board):
    assert board.values("status") == {"TASK-1": "todo", "TASK-2": "done", "TASK-3": "dropped"}
    assert board.values("fields")["TASK-1"] == {"assignee": "@ana", "created_date": "2026-03-01", "version": "1.10"}
    assert board.done("TASK-1") == ["-status: 'To Do'  # not yet", "+status: 'Served'  # not yet"]
    with pytest.raises(RefusedError, match="no status for blocked"):
        board.edit("set_status", "TASK-1", status="blocked")
    with pytest.raises(RefusedError, match="folder that makes it done"):
        board.edit("set_status", "TASK-2", status="todo")


def test_an_edit_keeps_comments_order_and_quotes(board):
    assert board.edit("set_title", "TASK-1", title="Night: on")[-1] == "+title: 'Night: on'"
    assert board.edit("remove_dependency", "TASK-1", on="TASK-3") == ["-  - TASK-3"]
    assert board.edit("set_priority", "TASK-1", priority="high") == ["+priority: high"]
    assert board.edit("add_criterion", "TASK-1", text="Contrast") == ["+- [ ] #2 Contrast"]
    assert board.edit("set_description", "TASK-1", description="Calm.") == ["-Easy on the eyes.", "+Calm."]
    assert board.edit("remove_dependency", "TASK-1", on="TASK-2")[-1] == "+dependencies: []"
    assert board.edit("add_dependency", "TASK-1", on="TASK-2")[-1] == "+dependencies: [TASK-2]"


def test_a_new_file_is_named_and_shaped_like_its_neighbours(board):
    board.edit("add_story", title="Export / import", depends_on=["TASK-1"], criteria=["It opens"])
    assert Path("backlog/tasks/task-4 - Export-import.md").read_text().splitlines() == [
        *("---", 'id: "TASK-4"', "title: Export / import", "status: 'To Do'", f"created_date: '{date.today()}'"),
        *("dependencies:", "  - TASK-1", "---", "", "## Acceptance Criteria", ""),
        *("<!-- AC:BEGIN -->", "- [ ] #1 It opens", "<!-- AC:END -->"),
    ]


def test_a_file_follows_its_id_and_goes_with_its_story(board):
    board.edit("add_story", title="Part", id="TASK-1.1")
    board.edit("renumber", "TASK-1", id="TASK-7")
    assert sorted(path.name for path in Path("backlog/tasks").glob("task*")) == [
        "task-7 - Dark-theme.md",
        "task-7.1 - Part.md",
    ]
    assert "parent_task_id: TASK-7" in Path("backlog/tasks/task-7.1 - Part.md").read_text()
    board.edit("remove", "TASK-7.1")
    assert not Path("backlog/tasks/task-7.1 - Part.md").exists()


def test_with_every_task_finished_a_new_one_is_live(board):
    Path(NAME).unlink()
    board.edit("add_story", title="Again")
    assert Path("backlog/tasks/task-4 - Again.md").exists()


@pytest.mark.parametrize(
    ("broken", "line"),
    [
        ("note: a: b\n", 5),
        ("labels: [a\nx: 1\n", 5),
        ('note: "open\n', 5),
        ("status: Done\n", 5),
        ("x: 1\n\ty: 2\n", 6),
    ],
)
def test_broken_front_matter_is_one_finding(board, broken, line):
    board.write(
        {"backlog/tasks/task-5.md": task(5, more=broken), "backlog/tasks/task-4.md": task(4, more="deps: [TASK-5]\n")}
    )
    assert board.findings() == [("broken-front-matter", "task-5.md", line)]
    assert "+id: TASK-6" in board.edit("add_story", title="Next")


def test_one_file_of_a_tool_stands_for_all_and_fmt_leaves_them(board, backlogc):
    assert len(board.at(NAME).values("id")) == 3
    backlogc("fmt", "--check", status=0)


@pytest.mark.parametrize(
    "saved", [lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"), lambda text: text.encode("utf-16")]
)
def test_another_encoding_reads_and_stays(board, saved):
    Path(NAME).write_bytes(saved(FIRST))
    board.done("TASK-1")
    assert Path(NAME).read_bytes() == saved(FIRST.replace("'To Do'", "'Served'"))


@given(
    st.text("ab1.:#'\"-[]{},&*!|>%@`\\ é", min_size=1, max_size=8).map(lambda text: " ".join(text.split())).filter(bool)
)
def test_any_title_stays_text_to_another_reader_of_yaml(title):
    backlog = compile_files({NAME: task(1).encode()})
    ops = [{"op": "set_title", "story": "TASK-1", "title": title}, {"op": "add_story", "title": title + "x"}]
    files = write(backlog, Patch.of(ops), Policy.OPERATOR).after.files
    assert [YAML(typ="safe").load(data.decode().split("\n---\n")[0])["title"] for data in files.values()] == [
        title,
        title + "x",
    ]


def test_files_with_a_status_and_their_index_need_no_tool(folder):
    index = "| ID | Story | Status |\n|-|-|-|\n| S-1 | Log in | open |\n"
    story = "---\nid: S-1\nstatus: open\n---\n\n# Sign in\n\nBy mail.\n"
    folder.write({"docs/stories/S-1-sign-in.md": story, "docs/stories/INDEX.md": index})
    assert (folder.values("title"), folder.values("description")) == ({"S-1": "Sign in"}, {"S-1": "By mail."})
    assert sorted(folder.done("S-1"))[:2] == ["+status: done", "+| S-1 | Log in | done |"]
    folder.edit("add_story", title="Sign out")
    assert Path("docs/stories/S-2-sign-out.md").read_text() == "---\nid: S-2\nstatus: todo\n---\n\n# Sign out\n"


def test_spaces_after_the_fences_hide_no_story(folder):
    folder.write({"tasks/1.md": task(1).replace("---\n", "---  \n")})
    assert list(folder.values("id")) == ["TASK-1"]


def test_a_dependency_in_words_is_kept_and_is_no_broken_link(folder):
    folder.write({"tasks/1.md": task(1, more="needs: [a funded wallet, TASK-2]\n"), "tasks/2.md": task(2)})
    assert folder.findings() == []
    assert folder.edit("remove_dependency", "TASK-1", on="TASK-2")[1] == "+needs: [a funded wallet]"


def test_a_file_of_stories_is_not_made_one_story_by_its_front_matter(folder):
    folder.write({"epic.md": "---\nid: E1\nstatus: open\n---\n\n- [ ] US-1 Fill\n- [ ] US-2 Pay\n"})
    assert list(folder.at("epic.md").values("id")) == ["US-1", "US-2"]
