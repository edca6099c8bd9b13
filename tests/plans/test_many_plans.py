import json
from pathlib import Path

import pytest

from backlog.operations.editing import edit
from grammar.errors import BacklogError, RefusedError

SEARCH = "## Phase 1: Setup\n\n- [ ] T001 Index\n- [ ] T002 Rank\n\nTotal: 2 tasks\n"
EXPORT = "## Phase 1: Setup\n\n- [x] T001 Header\n- [ ] T002 Rows\n- [ ] T003 Footer\n\nTotal: 3 tasks\n"


@pytest.fixture
def two(folder):
    return folder.write({"specs/001-search/tasks.md": SEARCH, "specs/002-export/tasks.md": EXPORT})


def test_a_story_is_named_by_its_plan_unless_its_id_is_alone(two):
    assert list(two.values("plan").items())[2:] == [
        ("002-export/T001", "002-export"),
        ("002-export/T002", "002-export"),
        ("T003", "002-export"),
    ]
    assert two.findings() == []
    with pytest.raises(RefusedError, match="ambiguous"):
        two.done("T002")


def test_status_gives_a_line_to_a_plan_and_next_prefers_the_one_under_way(two, backlogc):
    head, *rows = backlogc("status", status=0).stdout.splitlines()
    assert head == "2 plans, in the layout of Spec Kit"
    assert [(row.split()[0], row.split()[-2]) for row in rows] == [
        ("001-search", "0/2"),
        ("002-export", "1/3"),
        ("Total", "1/5"),
    ]
    assert two.next() == ["002-export/T002", "T003"]
    assert json.loads(backlogc("next", "--in", "search", "--json").stdout)["stories"] == ["T001", "T002"]
    assert "did you mean `001-search`" in backlogc("list", "--in", "001-serch", status=1).stderr


def test_a_new_story_needs_its_plan_and_counts_only_there(two):
    with pytest.raises(RefusedError, match="which plan"):
        two.edit("add_story", title="Cache")
    assert two.at(plan="001-search").edit("add_story", title="Cache") == [
        "+- [ ] T003 Cache",
        "-Total: 2 tasks",
        "+Total: 3 tasks",
    ]
    assert two.edit("add_story", title="Zip", epic="002-export/Phase 1")[0] == "+- [ ] T004 Zip"


def test_one_patch_reaches_several_plans_whole_or_not_at_all(two):
    ticks = [{"op": "set_status", "story": name, "status": "done"} for name in ("001-search/T001", "T003")]
    with pytest.raises(RefusedError, match="plans apart"):
        edit(two.project, [*ticks, {"op": "add_dependency", "story": "002-export/T002", "on": "001-search/T002"}], True)
    assert Path("specs/001-search/tasks.md").read_text() == SEARCH
    assert len(edit(two.project, ticks, True).changed_files) == 2


def test_each_plan_is_linted_and_fixed_by_itself(two, backlogc):
    two.write({"specs/002-export/tasks.md": EXPORT.replace("Total: 3", "Total: 5")})
    assert two.findings() == [("wrong-count", "tasks.md", 7)]
    backlogc("lint", "--fix", status=0)
    assert Path("specs/002-export/tasks.md").read_text() == EXPORT


def test_an_archived_change_is_no_rival_and_no_work(folder):
    folder.write(
        {
            "openspec/changes/archive/2026-01-05-fax/tasks.md": "- [x] 1.1 Unplug\n- [ ] 1.2 Mail\n- [ ] 1.2 Call\n",
            "openspec/changes/search/tasks.md": "- [ ] 1.1 Index\n",
        }
    )
    assert list(folder.values("status").values()) == ["todo", "done", "parked", "parked"]
    assert (folder.findings(), folder.next()) == ([], ["1.1"])
    assert folder.done("1.1") == ["-- [ ] 1.1 Index", "+- [x] 1.1 Index"]


def test_a_backlog_with_a_usual_name_stays_the_backlog(two):
    assert "001-search" in two.write({"TODO.md": "# To do\n"}).values("plan").values()
    assert list(two.write({"TODO.md": "- [ ] Sweep\n"}).values("id")) == ["Sweep"]
    assert len(two.write({"backlogc.yaml": "tools: [speckit]\nbacklog: TODO.md\n"}).values("id")) == 6
    with pytest.raises(BacklogError, match="no tool `Spec Kid`"):
        two.write({"backlogc.yaml": "tools: [Spec Kid]\n"}).values("id")


def test_plans_are_found_from_a_folder_of_the_repository(two, git, monkeypatch):
    git("init")
    monkeypatch.chdir("specs/001-search")
    assert set(two.at("tasks.md").values("plan").values()) == {"001-search"}


def test_a_diff_pairs_stories_within_their_plan(two, git, backlogc):
    git("init")
    git("add", ".")
    git("commit", "-m", "Plan")
    two.edit("set_title", "002-export/T002", title="Rank")
    (change,) = json.loads(backlogc("diff", "HEAD", "--json").stdout)["changes"]
    assert "Rank" in str(change)


ORDERED = """\
## Phase 1: Setup

- [x] T001 Start

## Phase 2: Browse

- [ ] T002 [P] [US1] Model
- [ ] T003 [P] [US1] View
- [ ] T004 [US1] Route

## Phase 3: Save

- [ ]* T005 [US2] Sketch
- [ ] T006 [US2] Star

## Phase 4: Polish

- [ ] T007 Docs

## Dependencies

"""


@pytest.mark.parametrize(
    ("said", "ready"),
    [
        ("", "T002 T003 T005 T006"),
        ("- **User Story 2 (P2)**: Depends on US1", "T002 T003"),
        ("- **User Story 2**: No dependencies on US1", "T002 T003 T005 T006"),
        ("| Story | Depends on |\n|-|-|\n| US2 | US1 |", "T002 T003"),
        ("- T002 blocks T003, T006", "T002 T005"),
        ("- T003 depends on T002", "T002 T005 T006"),
    ],
)
def test_order_lanes_and_parallel_marks_say_what_is_ready(folder, said, ready):
    assert folder.write({"specs/a/tasks.md": f"{ORDERED}{said}\n"}).ready() == ready.split()


def test_a_line_of_dependencies_follows_its_tasks(folder):
    folder.write({"specs/a/tasks.md": f"{ORDERED}- T004 depends on T002, T003\n"})
    assert "+- T009 depends on T002, T003" in folder.edit("renumber", "T004", id="T009")
    assert "+- T009 depends on T003" in folder.edit("remove", "T002")
    assert folder.edit("remove_dependency", "T009", on="T003") == ["-- T009 depends on T003", "-"]
