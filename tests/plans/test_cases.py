"""Small plans in the manner of each tool, and what must come of them."""

import json
from pathlib import Path

import pytest

from grammar.errors import RefusedError


def test_ids_start_again_in_each_plan(folder, backlogc):
    folder.of_case(1)
    assert json.loads(backlogc("status", "--json").stdout)["total"]["stories"] == 5
    assert "add-search/1.1 or drop-fax/1.1" in backlogc("done", "1.1", status=1).stderr
    assert folder.at(plan="drop-fax").done("1.1") == [
        "-- [ ] 1.1 Delete the fax gateway",
        "+- [x] 1.1 Delete the fax gateway",
    ]


def test_dates_stay(folder):
    assert folder.of_case(2).at("fix.md").findings() == []
    assert folder.at("ROADMAP.md").done("Invoices") == ["-- [ ] Invoices", "+- [x] Invoices"]


def test_a_file_of_plain_boxes_gets_no_other(folder):
    assert folder.of_case(3).edit("set_status", "1.2", status="wip")[1].startswith("+- [ ] 1.2")
    assert folder.values("status")["1.2"] == "wip"


def test_a_file_is_a_story(folder):
    assert folder.of_case(4).values("status") == {"TASK-1": "todo", "TASK-2": "wip"}
    assert folder.done("TASK-1") == ["-status: To Do", "+status: Done"]


def test_bmad_keeps_statuses_in_yaml(folder):
    assert folder.of_case(5).next() == ["1.2"]
    assert folder.done("1.2") == ["-  1-2-lend-a-book: ready-for-dev", "+  1-2-lend-a-book: done"]


@pytest.mark.parametrize(("file", "tasks"), [("table.md", 3), ("notes.md", 2)])
def test_what_explains_a_plan_is_no_task(folder, file, tasks):
    plan = folder.of_case(6).at(file)
    assert (list(plan.values("status").values()), plan.findings()) == (["done"] * tasks, [])


def test_a_reference_is_no_id(folder):
    assert list(folder.of_case(7).at("plan.md").values("id")) == ["1", "2"]


def test_steps_are_a_status(folder):
    plan = folder.of_case(8).at("plan.md")
    assert plan.next() == ["2"]
    assert [line[:12] for line in plan.done("Task 2")] == ["-- [ ] **Ste"] * 2 + ["+- [x] **Ste"] * 2


def test_numbered_children_are_sub_tasks(folder):
    nested = folder.of_case(9).at("nested.md")
    assert nested.done("2.2") == ["-  - [ ] 2.2 Define the venue model", "+  - [x] 2.2 Define the venue model"]
    nested.done("3")
    assert nested.rewrite.notices == ("3 is done, but has 1 open sub-task: 3.1",)
    assert folder.at("flat.md").values("parent") == {"1": None, "1.1": "1", "1.2": "1", "2": None, "2.1": "2"}


def test_a_roadmap_is_kept_in_step(folder):
    row = "| 2. Watering | 1/2 | In progress | - |"
    assert f"+{row}" in folder.of_case(10).done("02-01")
    Path("ROADMAP.md").write_text(Path("ROADMAP.md").read_text().replace(row, row.replace("1/2", "0/2")))
    assert folder.findings() == [("stale-progress", "ROADMAP.md", 33)]


def test_a_new_task_goes_under_its_priority(folder):
    folder.of_case(11).at("fix_plan.md").edit("add_story", title="Fix the leak", priority="high")
    assert "empty file\n- [ ] Fix the leak\n\n## Low" in Path("fix_plan.md").read_text()


def test_obsidian(folder):
    folder.of_case(12).at("board.md").edit("remove", "K-1")
    assert Path("board.md").read_text().rstrip().endswith("```\n%%")
    assert (folder.at("done-lane.md").next(), folder.at("tasks-plugin.md").next()) == (["Paint the fence"], ["pack1"])


def test_init_finds_a_spec(folder, backlogc):
    folder.of_case(13)
    assert "The plan login, in the layout of Kiro" in backlogc("init", status=0).stdout
    folder.write({".kiro/specs/pay/tasks.md": "- [ ] 1. Take cards\n"})
    assert list(folder.values("id")) == ["login/1", "2", "pay/1"]


def test_marks_survive(folder):
    assert folder.of_case(14).ready() == ["T001"]
    folder.edit("split", "T002", into=[{"title": "Model"}, {"title": "Migration"}])
    folder.edit("set_title", "T003", title="X")
    assert list(folder.values("title").values())[1:4] == ["[P] [US1] Model", "[P] [US1] Migration", "[US1] X"]
    assert (folder.values("depends_on")["T003"], folder.values("status")["T004"]) == (["T002a", "T002b"], "blocked")


def test_no_issue_number_is_made_up(folder):
    assert folder.of_case(15).at("plan.md").edit("add_story", title="Add completion") == [
        "+|  | Add completion | Open |"
    ]


def test_open_boxes_beside_a_record_are_the_work(folder):
    assert [name[:9] for name in folder.of_case(16).next()] == ["`queue.js", "`auth.js:"]
    with pytest.raises(RefusedError, match="no story"):
        folder.done("T1")


def test_init_names_the_plans_that_it_passes_over(folder, backlogc):
    folder.write({"backlog.md": "- [ ] US-1 Pay\n", "openspec/changes/login/tasks.md": "- [ ] 1.1 Add the form\n"})
    line = backlogc("init", status=0).stdout.partition("To add them, set `")[2].partition("`")[0]
    folder.write({"backlogc.yaml": f"backlog: backlog.md\n{line}\n"})
    assert sorted(folder.values("title").values()) == ["Add the form", "Pay"]
    assert "Not read" not in backlogc("init", status=0).stdout
