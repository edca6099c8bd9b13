"""After each kind of edit, the tool that owns the plan lists what backlogc does."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.conftest import ROOT

PROGRAMS = Path(os.environ.get("PLAN_PROGRAMS", ROOT / ".plan-programs/bin"))
pytestmark = [
    pytest.mark.programs,
    pytest.mark.skipif(not PROGRAMS.is_dir(), reason="needs Backlog.md and OpenSpec: make test-programs"),
]


def run(program, *args):
    quiet = {"OPENSPEC_TELEMETRY": "0", "DO_NOT_TRACK": "1"}
    done = subprocess.run([PROGRAMS / program, *args], capture_output=True, encoding="utf-8", env=os.environ | quiet)
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout) if "--json" in args else None


def edits(first, second, renamed):
    return [
        ("set_status", first, {"status": "wip"}),
        ("set_status", first, {"status": "done"}),
        ("set_title", second, {"title": "Night: 'on' #1"}),
        ("set_priority", second, {"priority": "high"}),
        ("set_points", second, {"points": 3}),
        ("set_description", second, {"description": "One\n\nTwo"}),
        ("add_criterion", second, {"text": "It works"}),
        ("add_note", second, {"text": "Ask first"}),
        ("add_dependency", second, {"on": first}),
        ("add_story", None, {"title": "2026", "description": "New", "criteria": ["It opens"]}),
        ("renumber", first, {"id": renamed}),
        ("split", second, {"into": [{"title": "Model"}, {"title": "View"}]}),
        ("remove", renamed, {}),
    ]


def test_backlog_md(folder, git):
    git("init")
    run("backlog", "init", "demo", "--defaults", "--integration-mode", "none", "--check-branches", "false")
    run("backlog", "task", "create", "Dark: theme", "-d", "Calm", "--ac", "A switch", "-a", "@ana", "-l", "ui")
    run("backlog", "task", "create", "Backups")
    words = {"todo": "To Do", "wip": "In Progress", "done": "Done"}

    def compare():
        stories = folder.project.compile().model.stories
        theirs = {
            (each["id"], each["title"], each["status"]) for each in run("backlog", "task", "list", "--json")["tasks"]
        }
        assert theirs == {(each.id, each.title, words[each.status]) for each in stories if "/tasks/" in each.file}

    for op, story, values in edits("TASK-1", "TASK-2", "TASK-8"):
        compare()
        folder.edit(op, story, **values)
        if op == "add_dependency":
            seen = run("backlog", "task", "view", "TASK-2", "--json")["task"]
            assert (seen["description"], seen["dependencies"], seen["priority"]) == ("One\n\nTwo", ["TASK-1"], "high")
            assert (seen["acceptanceCriteriaCount"], seen["implementationNotes"]) == (1, "Ask first")
    run("backlog", "task", "create", "Part", "--parent", "TASK-3", "--dep", "TASK-9", "--ac", "Whole")
    run("backlog", "task", "edit", "TASK-3", "--status", "In Progress", "--check-ac", "1")
    compare()
    part = folder.project.compile().model.stories
    assert [(each.parent, each.depends_on, each.criteria) for each in part if each.parent] == [
        ("TASK-3", ("TASK-9",), ("Whole",))
    ]


def test_openspec(folder):
    run("openspec", "init", "--tools", "none")
    run("openspec", "new", "change", "export")
    tasks = "## 1. Files\n\n- [ ] 1.1 Header\n- [ ] 1.2 Rows\n\n## 2. Mail\n\n- [ ] 2.1 Send\n  - [x] Draft it\n"
    folder.write({"openspec/changes/export/tasks.md": tasks})

    def compare():
        theirs = run("openspec", "instructions", "apply", "--change", "export", "--json")["tasks"]
        ours = folder.project.compile().model.stories
        assert [each["done"] for each in theirs] == [each.status == "done" for each in ours]
        assert all(each["description"].startswith(own.id or own.title) for each, own in zip(theirs, ours, strict=True))

    more = [("move", "2.1", {"epic": "1"}), ("set_status", "1.2a", {"status": "blocked"})]
    for op, story, values in edits("1.1", "1.2", "1.8") + more:
        folder.edit(op, story, **values)
        compare()
    run("openspec", "archive", "export", "--yes", "--skip-specs", "--no-validate")
    assert set(folder.values("status").values()) == {"parked", "done"}
