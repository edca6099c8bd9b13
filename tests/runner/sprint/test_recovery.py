"""Real processes, really killed."""

import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from grammar.errors import RefusedError
from runner.sprint.machine.events import Abandoned
from runner.sprint.session.journal import Journal
from tests.conftest import BIN

# Runs again for as long as the run is killed, and prints how often it was. Forking spares each run its imports.
RESTARTS = """
import os, signal, sys
import backlog.cli.commands.report, backlog.cli.commands.run, jinja2.sandbox, rich.progress
from runner.sprint.session.journal import Journal, Record
Record.model_rebuild()
kills = 0
while child := os.fork():
    if (status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])) != -signal.SIGKILL:
        print(kills)
        sys.exit(status)
    kills += 1
"""
DIES_AFTER_ONE_EVENT = """
append = Journal.append
Journal.append = lambda *args: (append(*args), os.kill(os.getpid(), signal.SIGKILL))
"""
WRITES_FOR_EVER = """
    child = subprocess.Popen(["sh", "-c", "trap '' INT TERM; while :; do echo x >>busy; sleep 0.02; done"])
    (notes / "pids.new").write_text(f"{os.getpid()} {child.pid}")
    (notes / "pids.new").rename(notes / "pids")
    time.sleep(60)
"""


def is_gone(pid):
    try:
        return psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def to_the_merge(example, sabotage=""):
    """Run again and again, approving each gate. Returns how often the run was killed."""
    command, kills = [sys.executable, "-c", f"{RESTARTS}{sabotage}backlog.cli.main()", "run", "s1"], 0
    while True:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
        kills += int(done.stdout.split()[-1])
        if done.returncode == 0:
            return kills
        assert done.returncode == 3, done.stderr
        example("gate", example.facts()["waiting_for"], "approve")


def assert_the_usual_merge(example, git):
    assert example.statuses() == {"SL-001": "done", "SL-002": "done", "SL-003": "todo"}
    assert git("log", "-4", "--format=%s").splitlines() == [
        "Close sprint s1",
        "Record the document and plan of sprint s1",
        "Write unique",
        "Write slugify",
    ]
    accepted = [each["work"] for each in example.facts()["dispatches"] if each["verdict"] == "accepted"]
    assert accepted == ["scope", "refine", "plan", "T1", "T2", "review", "second_review"]
    assert not example.worktree.exists()


def test_killed_after_every_event(example, git):
    kills = to_the_merge(example, DIES_AFTER_ONE_EVENT)
    assert kills == len(example.journal.read_text().splitlines()) - 3
    assert_the_usual_merge(example, git)
    assert len(example.facts()["dispatches"]) == 7


def test_killed_in_every_dispatch_with_the_agent_left_running(example, git):
    example.agent(
        after="""
        assert not any(Path("/proc", path.name[5:], "cwd").exists() for path in notes.glob("left-*"))
        if once(brief["role"] + str(task)):
            (notes / f"left-{os.getpid()}").touch()
            os.kill(os.getppid(), signal.SIGKILL)
            time.sleep(60)
    """
    )
    assert to_the_merge(example) == 7
    assert all(is_gone(path.name[5:]) for path in example.notes.glob("left-*"))
    assert_the_usual_merge(example, git)
    assert example.verdicts("PLAN") == [("abandoned", "rejected"), ("completed", "accepted")]


def test_killed_after_every_agent_has_finished(example, git):
    example.agent(
        after="""
        report["usage"] = {"usd": 1}
        hand_in()
        os.kill(os.getppid(), signal.SIGKILL)
        os._exit(0)
    """
    )
    assert to_the_merge(example) == 7
    assert_the_usual_merge(example, git)
    assert json.loads(example("sprint", "cost", "--json"))["total"]["usd"] == 7


def test_a_kill_does_not_reset_the_attempts(example, backlogc):
    example.agent(
        before="""
        if dispatch == "d2": os.kill(os.getppid(), signal.SIGKILL)
        sys.exit()
    """
    )
    backlogc("run", "s1", status=-signal.SIGKILL)
    assert "rejected 3 times" in example.to("blocker")
    assert len(example.verdicts("SCOPE")) == 3


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM, None], ids=["interrupt", "terminate", "deadline"])
def test_the_whole_tree_ends_before_backlogc_exits(example, sent):
    example.configure(agent={"deadline": 60 if sent else 2}, attempts=2 if sent else 1)
    example.agent(before=WRITES_FOR_EVER)
    run = subprocess.Popen(
        [BIN / "backlogc", "run", "s1"],
        stdin=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not (example.notes / "pids").exists() and run.poll() is None:
        time.sleep(0.02)
    if sent:
        assert "another backlogc is running" in example("run", "s1", status=1)
        run.send_signal(sent)
    assert run.wait(30) == (130 if sent else 3)
    assert all(map(is_gone, (example.notes / "pids").read_text().split()))

    example.agent()
    if not sent:
        assert "timed out after 2 s" in example("sprint", "show")
        example("resolve", "B1", "1")
    example.to("G1")
    assert not (example.worktree / "busy").exists()


def test_a_journal_that_is_behind_refuses_to_append_until_it_has_caught_up(example):
    example.skip_to("G1")
    behind, abandoned = Journal(example.journal.parent), Abandoned(by="Tester")
    example("gate", "G1", "approve")
    with pytest.raises(RefusedError, match="another backlogc wrote"):
        behind.append(abandoned)
    behind.catch_up()
    assert behind.state.stage == "PLAN"
    behind.append(abandoned)
    assert example.facts()["stage"] == "ABANDONED"


def test_a_torn_last_line_is_recovered(example):
    example.skip_to("G1")
    example.journal.write_bytes(example.journal.read_bytes()[:-40])
    example.to("G1")
    assert len(example.facts()["dispatches"]) == 2
    assert all(json.loads(line)["version"] == 1 for line in example.journal.read_text().splitlines())


@pytest.mark.parametrize(
    "edit",
    [
        lambda lines: [line.replace("usable slugs", "anything") for line in lines],
        lambda lines: lines[:3] + lines[4:],
        lambda lines: lines[:-2],
    ],
    ids=["changed", "removed", "cut short"],
)
def test_an_edited_journal_is_detected(example, edit):
    example.skip_to("G1")
    Path(example.journal).write_text("".join(edit(example.journal.read_text().splitlines(keepends=True))))
    assert "the journal was edited" in example("run", "s1", status=2)
