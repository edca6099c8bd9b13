import json
import os
import pty
import subprocess
from pathlib import Path

from tests.conftest import BIN

CRITICAL = """
    if brief["role"] == "second_review" and report["findings"]:
        report["findings"][0].update(severity="Critical", check="grep -q unicodedata slugs.py")
"""


def test_three_approvals_reach_the_merge_and_leave_the_users_files_alone(example, git):
    Path("draft.py").write_text("staged\n")
    git("add", "draft.py")
    Path("README.md").write_text("edited\n")
    Path("notes.txt").write_text("untracked\n")
    before = git("status", "--porcelain")

    first = example.to("G1")
    assert all(part in first for part in ("5 → 6 points", "since .gitignore", "Red at the base", "+**Total: 8 pts.**"))
    last = example.to("G3")
    assert all(part in last for part in ("searched", "high confidence", "Important", "unknown"))
    assert not Path("slugs.py").exists()
    example.finish()

    assert example.statuses() == {"SL-001": "done", "SL-002": "done", "SL-003": "todo"}
    assert git("status", "--porcelain") == before
    assert git("show", "--name-only", "--format=").split() == ["backlog.md", "docs/sprints/s1/decisions.md"]
    assert (git("branch", "--list", "sprint/*"), example.worktree.exists()) == ("", False)
    assert json.loads(example("sprint", "cost", "--json"))["total"]["usd"] is None
    assert "merged" in example("run", "s1")


def test_replan_makes_the_findings_the_next_epic_and_that_can_be_built(example):
    example.skip_to("G3")
    example.finish("replan")
    assert "No problems" in example("lint")
    assert json.loads(example("next", "--json"))["epic"] == "E1b"
    backlog = Path("backlog.md").read_text()
    assert "| E1b | Review findings from s1 | 2 | M |" in backlog
    assert "| SL-004 | Accented letters are dropped | 2 |" in backlog

    example.to("G3", name="s2")
    example.finish(name="s2")
    assert example.statuses()["SL-004"] == "done"


def test_a_gate_out_of_order_or_from_a_dispatch_changes_nothing(example):
    example.skip_to("G1")
    example.agent(
        before="""
        if stage == "PLAN":
            bare = {name: value for name, value in os.environ.items() if not name.startswith("BACKLOGC")}
            tries = [subprocess.run(["backlogc", "gate", "G2", "approve"], env=env) for env in (os.environ, bare)]
            (notes / "statuses").write_text(str([each.returncode for each in tries]))
    """
    )
    journal = example.journal.read_bytes()
    for decision in (("G2", "approve"), ("G3", "approve"), ("G1", "replan"), ("G3", "replan", "--shape", "purpose")):
        example("gate", *decision, status=1)
    assert example.journal.read_bytes() == journal
    example.to("G2")
    assert (example.notes / "statuses").read_text() == "[1, 1]"


def test_the_persons_words_reach_every_later_prompt_and_must_be_covered(example):
    words = 'Keep "ß" as ss,\n```\n{{ and }} $HOME too'
    example.skip_to("G1")
    example.agent(
        after="""
        if stage == "PLAN" and once("forgot"):
            report["tasks"][0]["covers"] = report["tasks"][0]["covers"][:1]
            report["ran"] = ["pytest: all green"]
    """
    )
    example("gate", "G1", "approve", "--response", words)
    example.to("G3")
    assert example.verdicts("PLAN") == [("completed", "rejected"), ("completed", "accepted")]
    assert "no criterion covers A1" in example.prompts("PLAN")[1]
    assert all(words in prompt for stage in ("PLAN", "EXECUTE", "REVIEW") for prompt in example.prompts(stage))
    example.finish()
    assert words in Path("docs/sprints/s1/decisions.md").read_text()
    assert "human (Tester, at G3): Amendment A1" in Path("docs/sprints/s1/decisions.md").read_text()


def test_reject_sends_the_words_and_the_report_back_to_the_stage_before_and_to_no_later_one(example):
    example.skip_to("G1")
    rounds = [("G1", "REFINE", 2, "set_points"), ("G2", "PLAN", 2, "Write unique"), ("G3", "REVIEW", 4, "One fault")]
    for gate, stage, count, handed_in in rounds:
        example.to(gate)
        example("gate", gate, "reject", "--response", f"Again, for {gate}")
        example.to(gate)
        assert len(example.prompts(stage)) == count
        assert f"Again, for {gate}" in example.prompts(stage)[-1]
        assert handed_in in example.prompts(stage)[-1].partition("handed in last time")[2]
    assert "Again, for G1" not in example.prompts("PLAN")[0]
    assert "Again, for G2" not in example.prompts("EXECUTE")[0] + example.prompts("REVIEW")[-1]


def test_a_decision_lapses_when_what_it_approved_changes(example):
    example.skip_to("G1")
    example("gate", "G1", "approve")
    Path(".backlogc/sprints/s1/sprint.md").write_text("# Another sprint\n")
    example("run", "s1", status=3)
    assert example.facts()["waiting_for"] == "G1"

    example.skip_to("G3")
    plan = Path(".backlogc/sprints/s1/plan.yaml")
    plan.write_text(plan.read_text().replace("test_unique.py\n          property", "test_none.py\n          property"))
    assert "has changed" in example("gate", "G3", "approve", status=1)
    example("run", "s1", status=3)
    assert example.facts()["waiting_for"] == "G2"
    assert [story["verified"] for story in example.facts()["stories"]] == [True, False]


def test_a_critical_is_fixed_scheduled_or_waived(example):
    example.skip_to("G2")
    example.agent(after=CRITICAL)
    example.to("G3")
    assert [(each["severity"], each["confidence"]) for each in example.facts()["findings"]] == [("Critical", "high")]
    assert "neither fixed, scheduled nor waived" in example("gate", "G3", "approve", status=1)
    assert "needs a reason" in example("gate", "G3", "approve", "--waive", "F1", status=1)

    example.agent(after='report["findings"] = []')
    example("gate", "G3", "reject", "--response", "Look again")
    example.to("G3")
    example("gate", "G3", "approve", status=1)
    example.finish("approve", "--waive", "F1", "--response", "Our titles are ASCII")
    assert "F1, Critical, waived" in Path("docs/sprints/s1/decisions.md").read_text()


def test_fix_goes_back_to_execute_with_the_findings(example):
    example.skip_to("G2")
    example.agent(after=CRITICAL)
    example.to("G3")
    example("gate", "G3", "replan", "--shape", "fix")
    example.to("G3")
    assert "Accented letters are dropped" in example.prompts("EXECUTE")[-1]
    assert example.facts()["findings"] == []
    example.finish()
    assert "unicodedata" in Path("slugs.py").read_text()


def test_park_keeps_the_branch_and_fork_builds_on_it(example):
    example.skip_to("G3")
    example("gate", "G3", "replan", "--shape", "park")
    assert "parked" in example("run", "s1", status=3)
    assert "--from s1" in example.finish("replan", "--shape", "fork")
    assert not Path("slugs.py").exists()

    example.to("G3", "--from", "s1", name="s1b")
    example.finish(name="s1b")
    assert example.statuses() == {"SL-001": "done", "SL-002": "done", "SL-004": "done", "SL-003": "todo"}


def test_on_a_terminal_a_sprint_is_one_command_and_only_an_explicit_answer_approves(example):
    def run(typed):
        ours, theirs = pty.openpty()
        process = subprocess.Popen([BIN / "backlogc", "run", "s1"], stdin=theirs, stdout=theirs, stderr=theirs)
        os.close(theirs)
        os.write(ours, typed)
        try:
            while os.read(ours, 65536):
                pass
        except OSError:
            os.close(ours)
        return process.wait()

    assert run(b"y\n\n") == 3
    assert example.facts()["waiting_for"] == "G1"
    assert run(b"approve\n\n" * 3) == 0
    assert example.statuses()["SL-002"] == "done"
