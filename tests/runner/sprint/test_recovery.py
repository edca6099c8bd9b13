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
from tests.runner.sprint.conftest import QUESTION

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
DIES_AFTER_THE_UNDO_COMMIT = """
from runner.sprint.stages import undo
forward = undo.fast_forward
undo.fast_forward = lambda *args: (forward(*args), os.kill(os.getpid(), signal.SIGKILL))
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


def restarted(sabotage, *arguments):
    """The command's last exit status, and how often it was killed before."""
    command = [sys.executable, "-c", f"{RESTARTS}{sabotage}backlog.cli.main()", *arguments]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    assert b"Traceback" not in done.stderr, done.stderr
    return done.returncode, int(done.stdout.split()[-1])


def to_the_merge(example, sabotage="", *options):
    """Run again and again, approving each gate and answering each blocker. Returns how often the run was killed."""
    all_kills = 0
    while True:
        status, kills = restarted(sabotage, "run", "s1", *options)
        all_kills += kills
        if status == 0:
            return all_kills
        assert status == 3
        waiting = example.facts()["waiting_for"]
        example(*(("resolve", "B1", "--replan") if waiting == "blocker" else ("gate", waiting, "approve")))


def events_of(example):
    return [json.loads(line)["event"]["event"] for line in example.journal.read_text().splitlines()]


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


def test_killed_after_every_event_of_a_sprint_that_is_steered_planned_again_and_undone(example, git):
    example.configure(setup=["true"], setup_inputs=["slugs.py"])
    example.agent(
        after=f"""
        person = {{name: value for name, value in os.environ.items() if not name.startswith("BACKLOGC")}}
        def steer(*words): subprocess.run(["backlogc", "sprint", *words], cwd=notes.parent.parent, env=person)
        if task == "T1" and once("outage"): sys.exit(os.EX_TEMPFAIL)
        if task == "T1" and once("asked"): report = {{"blocker": {QUESTION}}}
        if task == "T2": steer("tell", "Mind the hyphens"), steer("drop", "SL-002")
    """
    )
    kills = to_the_merge(example, DIES_AFTER_ONE_EVENT)
    seen = events_of(example)
    assert kills == len(seen) - seen.count("approved") - seen.count("resolved")
    assert [seen.count(each) for each in ("excused", "plan_reopened", "set_up", "told", "dropped")] == [1] * 5
    assert example.statuses() == {"SL-001": "done", "SL-002": "todo", "SL-003": "todo"}
    assert (Path("slugs.py").exists(), Path("unique.py").exists()) == (True, False)
    assert "Mind the hyphens" in example.prompts("REVIEW")[0]

    restarted(DIES_AFTER_THE_UNDO_COMMIT + DIES_AFTER_ONE_EVENT, "sprint", "undo", "s1")
    assert (events_of(example)[-1], git("log", "--format=%s").count("Undo")) == ("undone", 1)


def test_killed_after_every_event_of_a_quick_sprint(example):
    kills = to_the_merge(example, DIES_AFTER_ONE_EVENT, "--quick")
    assert (kills, events_of(example).count("gate_skipped")) == (len(events_of(example)) - 1, 2)
    assert (example.stages(), example.statuses()["SL-001"]) == (["PLAN", "EXECUTE", "REVIEW"], "done")


def test_a_kill_during_a_check_leaves_nothing_behind(example, tmp_path_factory, monkeypatch, git):
    monkeypatch.setenv("TMPDIR", str(scratch := tmp_path_factory.mktemp("scratch")))
    pids = example.notes / "pids"
    kills = f"echo $$ >>{pids}; kill -9 $PPID; exec sleep 60"
    Path(".git/contract.yaml").write_text(json.dumps({"criteria": [{"says": "It ends", "run": kills}]}))
    subprocess.run([BIN / "backlogc", "verify", ".git/contract.yaml", "--base", "HEAD"], stdin=subprocess.DEVNULL)
    assert list(scratch.iterdir())

    example.configure(checks=[f'if [ -e slugs.py ] && mkdir "$HOME/killed"; then {kills}; fi'])
    assert to_the_merge(example, "", "--quick") == 1
    assert list(map(is_gone, pids.read_text().split())) == [True, True]
    assert (list(scratch.iterdir()), list(Path.home().glob(".local/state/backlogc/*"))) == ([], [])
    assert (git("for-each-ref", "--format=%(refname)"), len(git("worktree", "list").splitlines())) == (
        "refs/heads/main",
        1,
    )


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
