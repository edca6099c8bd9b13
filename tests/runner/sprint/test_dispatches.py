import json
from pathlib import Path

import pytest

from tests.runner.sprint.conftest import QUESTION

REJECTED, ACCEPTED = ("completed", "rejected"), ("completed", "accepted")
CYCLE = [
    {"op": "add_story", "title": "Groundwork", "depends_on": ["SL-002"]},
    {"op": "add_dependency", "story": "SL-001", "on": "Groundwork"},
]


@pytest.mark.parametrize(
    ("stage", "fault", "reason"),
    [
        ("SCOPE", "sys.exit()", "no report was handed in"),
        ("SCOPE", 'report["document"] = "# Sprint\\n\\nTODO"', "placeholder"),
        ("SCOPE", 'report = {"documnet": "SL-001 and SL-002"}', "did you mean `document`?"),
        ("SCOPE", 'Path("scratch.txt").write_text("x")', "may change nothing, but it changed scratch.txt"),
        ("REFINE", 'report["observations"][0]["cites"] = ["README.md:99"]', "outside the file's 3 lines"),
        ("REFINE", 'report["observations"][0]["cites"] = ["../../../backlog.md:1"]', "names no file"),
        ("REFINE", 'report["ops"][0]["story"] = "SL-003"', "no story of this sprint"),
        ("REFINE", f"report['ops'] = {CYCLE}", "makes lint fail"),
        ("REFINE", "report['ops'] = [dict(op='set_status', story='SL-001', status='parked')]", "only propose"),
        ("PLAN", 'report["tasks"].pop()', "no task delivers story SL-002"),
        ("PLAN", 'report["tasks"].reverse()', "must come first"),
        ("PLAN", 'report["tasks"][1]["contract"]["criteria"] = []', "no criteria"),
        ("EXECUTE", 'Path("backlog.md").write_text("- [x] all")', "only backlogc may change"),
        ("EXECUTE", 'os.system("git add -A; git commit -qm Mine")', "leave the files uncommitted"),
    ],
)
def test_a_bad_dispatch_is_rejected_and_the_retry_is_told_why(example, stage, fault, reason):
    if gate_before := {"PLAN": "G1", "EXECUTE": "G2"}.get(stage):
        example.skip_to(gate_before)
    example.agent(after=f"if stage == {stage!r} and once('fault'): {fault}")
    example.to({"PLAN": "G2", "EXECUTE": "G3"}.get(stage, "G1"))
    assert example.verdicts(stage)[:2] == [REJECTED, ACCEPTED]
    assert reason in example.prompts(stage)[1]
    assert ("handed in last time" in example.prompts(stage)[1]) == (fault != "sys.exit()")


def test_what_was_only_inferred_is_an_assumption_and_what_the_planner_ran_is_a_claim(example):
    example.agent(
        after="""
        if stage == "REFINE": report["observations"] = [{"says": "Output goes to out/.", "cites": [".gitignore:1"]}]
        if stage == "PLAN": report["ran"] = ["pytest: all green"]
    """
    )
    assert "Output goes to out/. (inferred from .gitignore:1)" in example.to("G1").partition("Assumptions")[2]
    assert "pytest: all green" in example.to("G2").partition("Claimed")[2]


def test_success_without_a_change_ticks_nothing_and_attempts_stop_at_the_cap(example):
    example.skip_to("G2")
    example.agent(before='if stage == "EXECUTE": report = {"summary": "All done", "usage": {"usd": 0.25}}')
    shown = example.to("blocker")
    assert "changed none of the task's paths" in shown
    assert "at least $0.75" in shown
    example("run", "s1", status=3)
    assert example.verdicts("EXECUTE") == [REJECTED] * 3
    assert example.verdicts("FIX") == [ACCEPTED]
    assert "Fix specification" in example.prompts("EXECUTE")[2]
    assert set(example.statuses().values()) == {"todo"}

    example.agent()
    assert "--skip" in example("resolve", "B1", "2", status=1)
    example("resolve", "B1", "Write the files this time")
    example.to("G3")
    assert "Write the files this time" in example.prompts("EXECUTE")[3]
    assert example.facts()["blockers"] == []
    assert "resolved already" in example("resolve", "B1", "Again", status=1)


def test_a_question_in_chat_is_shown_and_dependent_stories_do_not_start(example):
    example.configure(attempts=1)
    example.agent(before='if task: sys.exit(print("Which database should I use?"))')
    assert "Which database should I use?" in example.to("blocker")
    assert {each["work"] for each in example.facts()["dispatches"] if each["stage"] == "EXECUTE"} == {"T1"}


def test_other_tasks_drain_before_a_blocker_halts_and_a_skipped_story_says_blocked(example):
    example.untie()
    example.agent(before=f'if task == "T1": report = {{"blocker": {QUESTION}}}')
    assert "2. Postgres\nRecommended: SQLite" in example.to("blocker")
    assert example.verdicts("EXECUTE") == [ACCEPTED, ACCEPTED]
    example("resolve", "B1", "--skip")
    example.to("G3")
    example.finish()
    assert example.statuses() == {"SL-001": "blocked", "SL-002": "done", "SL-003": "todo"}


def test_only_declared_paths_are_committed(example, git):
    example.skip_to("G2")
    example.agent(after='if task == "T1": Path("scratch.txt").write_text("mine")')
    assert "scratch.txt" in example.to("G3")
    assert "scratch.txt" not in git("ls-tree", "--name-only", "sprint/s1")


def test_a_check_that_is_red_at_the_base_is_mandatory_at_review(example):
    example.configure(checks=["test -f NEVER"])
    example.to("blocker")
    assert example.verdicts("EXECUTE") == [ACCEPTED] * 3
    example("resolve", "B1", "--skip")
    example.to("G3")
    assert "fails its checks" in example("gate", "G3", "approve", status=1)


def test_a_stray_commit_halts_but_the_users_own_does_not(example, git):
    example.skip_to("G2")
    example.agent(
        after=f"""
        commit = ["git", "-C", {str(Path.cwd())!r}, "commit", "--quiet", "--allow-empty", "-m"]
        as_user = {{name: value for name, value in os.environ.items() if not name.startswith("GIT_COMMITTER")}}
        if task == "T1": subprocess.run([*commit, "The user's own"], env=as_user)
        if task == "T2": subprocess.run([*commit, "Gone astray"])
    """
    )
    shown = example.to("blocker")
    assert f"{git('rev-parse', '--short', 'main')} Gone astray" in shown
    assert example.verdicts("EXECUTE") == [ACCEPTED, REJECTED]
    assert [story["status"] for story in example.facts()["stories"]] == ["wip", "blocked"]


def test_a_prompt_of_200_kilobytes_arrives_intact(example):
    document = 'It\'s "quoted", $(false) \\ é\n' * 8000
    (example.notes / "own.md").write_text(document)
    example.to("G1", "--document", str(example.notes / "own.md"))
    assert document in example.prompts("REFINE")[0]


def test_no_call_starts_once_the_budget_is_reached(example):
    example.configure(budget={"usd": 1}, attempts=9)
    example.agent(before='report = {"document": "TODO", "usage": {"usd": 0.4}}')
    assert "$1.20 is spent of a budget of $1.00" in example.to("blocker")
    example("run", "s1", status=3)
    assert example.verdicts("SCOPE") == [REJECTED] * 3

    example.agent()
    example.to("G1", "--budget", "2")
    assert json.loads(example("sprint", "cost", "--json"))["total"]["usd"] == 1.2


def test_a_quota_refusal_is_neither_a_review_nor_an_attempt(example):
    example.configure(attempts=1)
    example.to("G2")
    example.agent(before='if stage == "REVIEW" and once("quota"): report = {"quota_until": "2031-01-01T09:00:00Z"}')
    example("gate", "G2", "approve")
    assert "until 2031-01-01T09:00:00Z" in example("run", "s1", status=3)
    example.to("G3")
    assert example.verdicts("REVIEW") == [("failed", None), ACCEPTED, ACCEPTED]


def test_a_person_can_do_a_stage(example):
    example.configure(stages={"scope": "manual"})
    assert "prompt.md" in example.to("agent")
    report = example.notes / "report.json"
    report.write_text('{"document": ""}')
    assert "placeholder" in example("submit", str(report), status=1)
    report.write_text(json.dumps({"document": "é" * 2**21}, ensure_ascii=False))
    assert "larger than 2 MB" in example("submit", str(report), status=1)
    report.write_text('```json\n{"document": "Build SL-001 and SL-002."}\n```')
    example("submit", str(report))
    assert "Build SL-001 and SL-002." in example.to("G1")
