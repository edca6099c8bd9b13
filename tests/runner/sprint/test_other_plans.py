"""Sprints on the plans that other tools keep."""

import json
from pathlib import Path

import pytest

SLUGIFY, UNIQUE = "slugify joins words", "unique never repeats"
SPEC_KIT = {
    "specs/001-pages/tasks.md": "## Phase 1: Setup\n\n- [ ] T001 Draw the page\n",
    "specs/002-slugs/spec.md": "# Slugs\n",
    "specs/002-slugs/tasks.md": "## Phase 1: Setup\n\n- [x] T001 Start\n\n## Phase 2: Slugs\n\n"
    f"- [ ] T002 [P] [US1] {SLUGIFY}\n- [ ] T003 [US1] {UNIQUE}\n",
}
BACKLOG_MD = {
    "backlog/config.yml": 'statuses: ["To Do", "In Progress", "Done"]\n',
    "backlog/tasks/task-1 - Slugs.md": f"---\nid: TASK-1\ntitle: {SLUGIFY}\nstatus: To Do\n---\n",
    "backlog/tasks/task-2 - Unique.md": f"---\nid: TASK-2\ntitle: {UNIQUE}\nstatus: To Do\n---\n",
}
BMAD = {
    "_bmad-output/planning-artifacts/prd.md": "# Slugs\n",
    "_bmad-output/planning-artifacts/epics.md": f"## Epic 1: Slugs\n\n### Story 1.1: {SLUGIFY}\n\n"
    f"### Story 1.2: {UNIQUE}\n",
    "_bmad-output/implementation-artifacts/sprint-status.yaml": "development_status:\n"
    "  1-1-slugs: backlog\n  1-2-unique: backlog\n",
}


@pytest.fixture
def planned(example, git):
    def plan(files):
        git("rm", "--quiet", "backlog.md")
        example.commit(files)
        return example

    return plan


def statuses(example):
    return [
        (each["title"].split("] ")[-1], each["status"]) for each in json.loads(example("list", "--json"))["stories"]
    ]


@pytest.mark.parametrize(
    ("files", "document", "written"),
    [
        (SPEC_KIT, "specs/002-slugs/spec.md", "+- [x] T003 [US1] unique"),
        (BACKLOG_MD, "backlog/tasks/task-1 - Slugs.md", "+status: Done"),
        (BMAD, "_bmad-output/planning-artifacts/prd.md", "+  1-2-unique: done"),
    ],
    ids=["Spec Kit", "Backlog.md", "BMAD"],
)
def test_a_sprint_is_merged_in_the_tools_own_form_and_can_be_undone(planned, git, files, document, written):
    example = planned(files)
    before = statuses(example)
    example.to("G3")
    assert all(document in example.prompts(stage)[0] for stage in ("SCOPE", "PLAN", "EXECUTE", "REVIEW"))
    example.finish("replan", "--shape", "writeback")
    assert {(SLUGIFY, "done"), (UNIQUE, "done"), ("Accented letters are dropped", "todo")} <= {
        (title, status or "todo") for title, status in statuses(example)
    }
    assert written in git("show", "HEAD")
    assert ("No problems" in example("lint"), git("status", "--porcelain")) == (True, "")
    example("sprint", "undo", "s1")
    assert statuses(example) == before


def test_a_parent_is_built_with_the_sub_tasks_under_it(planned):
    tasks = f"- [ ] 1. {SLUGIFY}\n  - [ ] 1.1 Lower the case\n  - [ ] 1.2 Join\n- [ ] 2. Later\n"
    example = planned({".kiro/specs/slugs/tasks.md": tasks})
    example.to("G3", "--quick", "--story", "1")
    example.finish()
    assert Path(".kiro/specs/slugs/tasks.md").read_text() == tasks.replace("[ ] 1", "[x] 1")


def test_a_sprint_keeps_to_one_plan_and_no_task_may_tick_another(planned):
    example = planned(SPEC_KIT)
    assert "one plan" in example("run", "s1", "--story", "001-pages/T001", "--story", "T003", status=1)
    example.agent(after="if stage == 'EXECUTE' and once('tick'): Path('specs/001-pages/tasks.md').write_text('')")
    example.to("G3", "--quick", "--in", "slugs")
    assert example.verdicts("EXECUTE")[0][1] != "accepted"
    assert "T001" in example("run", "s2", "--in", "pages", status=3)


def test_a_task_file_that_comes_meanwhile_keeps_its_id(planned):
    example = planned(BACKLOG_MD)
    example.to("G3", "--quick", "--title", "Keep accents")
    example.commit({"backlog/tasks/task-3 - Theirs.md": "---\nid: TASK-3\ntitle: Theirs\nstatus: To Do\n---\n"})
    example.finish()
    assert "status: Done" in Path("backlog/tasks/task-4 - Keep-accents.md").read_text()


def test_unattended_sprints_keep_to_one_plan_and_take_no_sub_task_twice(planned):
    tasks = f"- [ ] 1. {SLUGIFY}\n  - [ ] 1.1 Lower the case\n- [ ] 2. {UNIQUE}\n"
    example = planned({".kiro/specs/pages/tasks.md": "- [ ] 1. Draw\n", ".kiro/specs/slugs/tasks.md": tasks})
    example("run", "s1", "--unattended", "--sprints", "2", "--quick", "--story", "slugs/1", status=3)
    assert [story["title"] for story in example.facts("s1-2")["stories"]] == [UNIQUE]
