import json
import subprocess
import time
from pathlib import Path

from tests.conftest import BIN
from tests.runner.sprint.conftest import QUESTION

OPEN = dict.fromkeys(("SL-001", "SL-002", "SL-003"), "todo")


def test_words_reach_the_next_dispatch_and_its_retry_and_no_other(example):
    example.skip_to("G2")
    example.agent(after="if task and once('fault'): report = {}")
    assert "no words" in example("sprint", "tell", " ", status=2)
    example("sprint", "tell", "s1", "Use `re`, {{ not }} loops")
    example.to("G3")
    prompts = example.prompts("EXECUTE") + example.prompts("REVIEW")
    assert ["Use `re`, {{ not }} loops" in each for each in prompts] == [True, True, False, False, False]


def test_watch_follows_a_run_to_its_end_and_words_reach_it_meanwhile(example):
    example.agent(
        before="""
        print("reading the README", flush=True)
        (notes / "began").touch()
        while not (notes / "seen").exists(): time.sleep(0.02)
    """,
        after="report['usage'] = {'usd': 0.25}",
    )
    assert "no sprint" in example("sprint", "watch", status=1)
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([BIN / "backlogc", "run", "s1"], **streams) as run:
        try:
            while not (example.notes / "began").exists() and run.poll() is None:
                time.sleep(0.02)
            watch = subprocess.Popen([BIN / "backlogc", "sprint", "watch"], **streams)
            assert "d1 SCOPE: reading the README" in watch.stdout.readline()
            example("sprint", "tell", "Keep it short")
        finally:
            (example.notes / "seen").touch()
        rest = watch.communicate()[0]
    assert all(each in rest for each in ("$0.50  d2 accepted", "waiting for G1"))
    assert ["Keep it short" in example.prompts(stage)[0] for stage in ("SCOPE", "REFINE")] == [False, True]


def test_a_story_is_dropped_at_a_gate_with_no_dispatch_and_is_free_again(example):
    example.skip_to("G2")
    journal = example.journal.read_bytes()
    assert "SL-002 waits for it" in example("sprint", "drop", "SL-001", status=1)
    assert "no story left" in example("sprint", "drop", "SL-001", "SL-002", status=1)
    assert "not in sprint s1" in example("sprint", "drop", "SL-003", status=1)
    assert example.journal.read_bytes() == journal

    example("sprint", "drop", "sl-2")
    assert "unique" not in example.to("G2")
    example.to("G3")
    example.finish()
    assert example.stages() == ["SCOPE", "REFINE", "PLAN", "EXECUTE", "REVIEW", "REVIEW"]
    assert example.statuses() == OPEN | {"SL-001": "done"}


def test_dropping_a_story_that_is_built_takes_its_work_out_and_is_reviewed_again(example, git):
    example.skip_to("G3")
    example("gate", "G3", "replan", "--shape", "fix")
    example.to("G3")
    example("sprint", "drop", "SL-002", "--reason", "Not this week")
    example("gate", "G3", "approve", status=1)
    example.to("G3")
    example.finish()
    assert (Path("unique.py").exists(), "unicodedata" in Path("slugs.py").read_text()) == (False, True)
    assert "def unique" in git("log", "-p")
    assert "Not this week" in Path("docs/sprints/s1/decisions.md").read_text()


def test_dropping_closes_a_storys_blocker_and_calls_off_a_dispatch_that_waits(example):
    example.skip_to("G2")
    example.agent(before=f"if task == 'T2': report = {{'blocker': {QUESTION}}}")
    example.to("blocker")
    example("sprint", "drop", "SL-002")
    assert "Gate 3" in example("run", "s1", status=3)

    example.skip_to("G1")
    example.configure(stages={"plan": "manual"})
    example.to("agent")
    example("sprint", "drop", "SL-002")
    example.to("agent")
    assert example.verdicts("PLAN") == [("abandoned", None), ("started", None)]


def test_a_task_that_was_also_for_a_dropped_story_is_planned_again(example):
    example.skip_to("G1")
    example.agent(after="if stage == 'PLAN' and once('shared'): report['tasks'][0]['stories'].append('SL-002')")
    example.to("G2")
    example("gate", "G2", "approve")
    example("sprint", "drop", "SL-002")
    example.to("G2")
    assert "no longer fits: task T1: SL-002 is no story" in example.prompts("PLAN")[1]


def test_undo_reverts_the_sprint_by_a_new_commit(example, git):
    example.skip_to("G3")
    before = git("rev-parse", "main^{tree}")
    assert "does not hold sprint s1" in example("sprint", "undo", status=1)
    example.finish("replan")
    merged = git("rev-parse", "main")
    Path("slugs.py").write_text("mine")
    assert "cannot be fast-forwarded" in example("sprint", "undo", status=1)
    git("restore", "slugs.py")

    assert "undone" in example("sprint", "undo")
    assert git("rev-parse", "main^", "main^{tree}").split() == [merged, before]
    assert [(each["status"], each["proof"]) for each in example.facts()["stories"]] == [("todo", None)] * 2
    assert "undone already" in example("sprint", "undo", "s1", status=1)


def test_undo_keeps_later_changes_and_refuses_if_they_build_on_the_sprint(example, git):
    example.skip_to("G3")
    example.finish()
    example("add", "A colleague's story", "--epic", "E1", "--points", "1")
    example.commit({"backlog.md": Path("backlog.md").read_text(), "other.py": "other = 1\n"})
    example.commit({"slugs.py": "later = 1\n"})
    assert "builds on the sprint's, in slugs.py" in example("sprint", "undo", status=1)
    git("revert", "--no-edit", "HEAD")

    assert json.loads(example("sprint", "undo", "--json"))["stage"] == "UNDONE"
    assert example.statuses() == OPEN | {"SL-004": "todo"}
    assert (Path("other.py").exists(), Path("slugs.py").exists()) == (True, False)
    assert "No problems" in example("lint")
