import json
from pathlib import Path

import pytest

from grammar.errors import RefusedError
from runner.sprint.stages.start import committed_names
from runner.system.git import Git


def edited(old, new):
    return {"backlog.md": Path("backlog.md").read_text().replace(old, new)}


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda e: Path("backlog.md").write_text(edited("slugs:", "snails:")["backlog.md"]), "uncommitted"),
        (lambda e: Path("backlogc.yaml").write_text("{}"), "uncommitted"),
        (lambda e: e.commit(edited("SL-003", "SL-001")), "duplicate-id"),
        (lambda e: e.commit(edited("| Status |", "| Mood |")), "add-field status"),
        (lambda e: e.configure(agent={"command": ["no-such-agent"]}), "`no-such-agent` is not on the PATH"),
        (lambda e: e.configure(checks=["no-such-tool test"]), "needs `no-such-tool`"),
        (lambda e: e.git("checkout", "--quiet", "--detach"), "detached"),
        (lambda e: e.commit(edited("☐", "☑")), "nothing to build"),
    ],
)
def test_a_refused_start_creates_nothing(example, git, spoil, message):
    spoil(example)
    assert message in example("run", "s1", status=1)
    assert not Path(".backlogc").exists()
    assert git("branch", "--list", "sprint/*") == ""


def test_the_command_that_a_refusal_suggests_is_for_the_folder_that_asked(example):
    Path("backlog.md").write_text("Not committed")
    with pytest.raises(RefusedError) as refusal:
        committed_names(Git(Path.cwd()), [Path.cwd() / "backlog.md"], here=Path.cwd() / "src")
    assert refusal.value.hint.startswith("git add ../backlog.md &&")


def test_a_stale_total_does_not_stop_a_sprint(example):
    example.commit(edited("Total: 7", "Total: 9"))
    assert "Gate 1" in example.to("G1")


@pytest.mark.parametrize("choice", [("--story", "next"), ("--story", "sl-1"), ("--points", "4")])
def test_one_story_today_and_the_rest_next_time(example, choice):
    example.to("G1", *choice)
    assert [story["id"] for story in example.facts()["stories"]] == ["SL-001"]
    if choice[1] == "next":
        example.to("G3")
        assert "SL-002" in example.finish()
        example.to("G1", name="s2")
        assert [story["id"] for story in example.facts("s2")["stories"]] == ["SL-002"]


def test_an_epic_on_an_unmerged_branch_is_not_picked_again(example):
    example.skip_to("G1")
    assert "sprint branch" in example("run", "s2", status=1)
    example("sprint", "abandon", "s1")
    example.to("G1", name="s2")
    assert example.facts("s2")["epic"] == "E1"


def test_a_plan_that_a_person_wrote_still_passes_the_gates(example):
    criterion = {"says": "It slugifies", "run": "python3 -m unittest discover -s tests"}
    contract = {"deliverables": [{"path": "slugs.py"}], "scope": ["tests/"], "criteria": [criterion]}
    task = {"id": "T1", "title": "Slugs", "stories": ["SL-001"], "instructions": "Write slugify", "contract": contract}
    (example.notes / "plan.json").write_text(json.dumps({"tasks": [task]}))
    example.to("G1", "--plan", str(example.notes / "plan.json"))
    example.to("G2")
    assert example.facts()["dispatches"] == []
    example.to("G3")
    example.finish()
    assert example.statuses()["SL-001"] == "done"


def test_a_persons_document_replaces_scope_and_a_projects_template_replaces_ours(example):
    example.commit(
        {"prompts/refine.md": '{% extends "built-in/refine.md" %}{% block task %}Mind {{ epic }}.{% endblock %}'}
    )
    example.configure(prompts="prompts")
    (example.notes / "own.md").write_text("# Ours\n\nKeep it small.\n")
    example.to("G1", "--document", str(example.notes / "own.md"))
    assert example.verdicts("SCOPE") == []
    assert example.prompts("REFINE")[0].startswith("Mind E1.")
    assert "Keep it small." in example.prompts("REFINE")[0]


def test_a_story_that_is_named_starts_beside_a_sprint_on_its_epic(example):
    example.untie()
    example.to("G1", "--story", "SL-002")
    assert "sprint branch" in example("run", "s2", "--story", "SL-002", status=1)
    assert "Gate 1" in example("run", "s2", "--story", "SL-001", status=3)


def test_two_epics_are_both_taken(example):
    example.to("G1", "--epic", "E1", "--epic", "E2")
    assert [story["id"] for story in example.facts()["stories"]] == ["SL-001", "SL-002", "SL-003"]
