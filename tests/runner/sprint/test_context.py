"""Each stage is told what it needs, and what one says reaches those who come after."""

import json
from pathlib import Path

import pytest

from runner.sprint.dispatch.task_values import goal_in
from tests.runner.sprint.conftest import QUESTION


def test_execute_knows_the_sprint_and_what_it_says_reaches_the_reviewers_and_gate_3(example):
    example.commit({"AGENTS.md": "Indent by four.", "tests/AGENTS.md": "No mocks.", "web/AGENTS.md": "Use React."})
    example.agent(
        after="""
        if stage == "REFINE":
            report["observations"] += [
                {"says": "Titles may be long.", "cites": ["README.md:1"], "stories": ["SL-001"]},
                {"says": "SL-002 has no store.", "cites": ["README.md:1"]},
            ]
        if task == "T1": report["doubts"] = ["Only <b>ASCII</b> was tried."]
        if task == "T1": Path("CHANGES.md").write_text("Slugs")
        if task == "T2" and once("sampled"):
            test = Path("tests/test_unique.py")
            test.write_text(test.read_text().replace("backlogc: searched", "tried"))
    """
    )
    shown = example.to("G3")
    first, second, retry = example.prompts("EXECUTE")
    everywhere = ("usable slugs", "Slugs go into URLs.", "Indent by four.", "No mocks.")
    assert all(each in prompt for each in everywhere for prompt in (first, second))
    particular = ("Use React.", "Titles may be long.", "has no store", "Wrote slugify", "backlogc: searched N")
    assert [each in first for each in particular] == [False, True, False, False, False]
    assert [each in second for each in particular] == [False, False, True, True, True]
    assert "print `backlogc: searched N inputs`" in retry.partition("Why the last attempt")[2]

    for text in (shown, *example.prompts("REVIEW")):
        assert "Wrote slugify and its test." in text
        assert "Only <b>ASCII</b> was tried." in text
        assert "CHANGES.md" in text
    assert "Only &lt;b&gt;ASCII" in Path(".backlogc/sprints/s1/report.html").read_text()
    assert "docs/sprints" not in example.prompts("REVIEW")[0]


def test_execute_gets_the_guide_of_a_folder_in_its_scope(example):
    example.commit({"web/AGENTS.md": "Use React."})
    example.agent(after='if stage == "PLAN": report["tasks"][0]["contract"]["scope"] = ["web/"]')
    example.to("G3")
    assert ["Use React." in prompt for prompt in example.prompts("EXECUTE")] == [True, False]


@pytest.mark.parametrize(
    "document",
    [
        "# Sprint\n\n## Goal\n\nPay by\ncard.\n\n## Stories\n",
        "# Sprint\n\n1. **Goal.** Pay by card.\n2. **Stories.** S-1\n",
        "Pay by card.\n",
    ],
)
def test_the_goal_is_found_in_the_document(document):
    assert goal_in(document) == "Pay by card."


def test_refine_may_add_a_story_by_its_title_and_drop_a_duplicate(example):
    ops = [
        {"op": "add_story", "title": "Keep accents"},
        {"op": "add_dependency", "story": "SL-001", "on": "Keep accents"},
        {"op": "set_status", "story": "SL-002", "status": "dropped"},
    ]
    example.agent(after=f"if stage == 'REFINE': report['ops'] = {ops}")
    assert "SL-002" in example.to("G1").partition("Proposed to be dropped")[2].partition("\n\n")[0]
    assert [story["id"] for story in example.facts()["stories"]] == ["SL-001", "SL-004"]
    assert "next ones after" not in example.prompts("REFINE")[0]
    assert example.statuses()["SL-002"] == "todo"


def test_a_refinement_that_makes_a_cycle_with_the_moved_target_is_not_written(example):
    example.untie()
    example.agent(
        after="if stage == 'REFINE': report['ops'] = [dict(op='add_dependency', story='SL-002', on='SL-001')]"
    )
    example.to("G3")
    example.commit({"backlog.md": Path("backlog.md").read_text().replace("| 2 | M | - |", "| 2 | M | SL-002 |")})
    assert "a refinement (add_dependency) was not written" in example.finish()
    assert "cycle" not in example("lint")


def test_a_contract_that_fix_finds_wrong_is_planned_again_past_gate_2(example, git):
    example.skip_to("G1")
    example.agent(
        after=f"""
        if stage == "PLAN" and once("wrong"): report["tasks"][1]["contract"]["criteria"][0]["run"] = "false"
        elif stage == "PLAN": del report["tasks"][0]
        if stage == "FIX": report = {{"blocker": {QUESTION} | {{"question": "No work can pass `false`."}}}}
    """
    )
    assert "--retry" in example.to("blocker")
    example("resolve", "B1", "Yes, run its test")
    assert "Done already" in example.to("G2")
    assert all(each in example.prompts("PLAN")[1] for each in ("Yes, run its test", '"run":"false"', "as they are: T1"))
    example("gate", "G2", "reject", "--response", "Once more")
    example.to("G3")
    example.finish()
    assert git("log", "--format=%s").count("Write slugify") == 1
    assert example.statuses()["SL-002"] == "done"


@pytest.mark.parametrize(("ignored", "file"), [("", "docs/sprints/remembered.md"), ("docs/", "REMEMBERED.md")])
def test_remembered_words_are_committed_and_later_sprints_read_them(example, git, ignored, file):
    example.commit({".gitignore": f"__pycache__/\n{ignored}\n"})
    example.agent(before=f"if task and once('asked'): report = {{'blocker': {QUESTION}}}")
    example.to("blocker", "--quick")
    example("resolve", "B1", "1", "--remember")
    example.to("G3")
    assert "no words" in example("gate", "G3", "approve", "--remember", status=2)
    example.finish("approve", "--response", "```\n# No new packages", "--remember")
    assert "No new packages" in git("show", f"main:{file}")
    assert (bool(git("ls-files", "docs")), Path("docs/sprints/s1/decisions.md").exists()) == (not ignored, True)

    example("sprint", "undo")
    example.to("G1", name="s2")
    assert all(each in example.prompts("SCOPE", "s2")[0] for each in ("Which database?\nSQLite", "# No new packages"))


def test_the_criteria_of_a_ticked_story_are_ticked_but_not_one_that_came_later(example):
    backlog = (
        "# Plan\n\n## Slugs\n\n- [ ] SL-001: Write slugify\n  - [ ] It is lower case\n{}- [ ] SL-002: Write unique\n"
    )
    example.commit({"backlog.md": backlog.format("")})
    example.to("G3", "--quick")
    example.commit({"backlog.md": backlog.format("  - [ ] It is short\n")})
    example.finish()
    assert (
        "- [x] SL-001: Write slugify\n  - [x] It is lower case\n  - [ ] It is short\n" in Path("backlog.md").read_text()
    )
    assert len(json.loads(example("compile", "--json"))["stories"]) == 2
