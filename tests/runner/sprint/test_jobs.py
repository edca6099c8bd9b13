"""Several dispatches at once. Agents wait for each other by files, so that no test depends on the time."""

import json
import signal
import subprocess
import time
from pathlib import Path

import pytest

from runner.system.globs import may_meet
from tests.conftest import BIN
from tests.runner.sprint.conftest import QUESTION
from tests.runner.sprint.test_recovery import DIES_AFTER_ONE_EVENT, is_gone, restarted

# Each task writes the file of its name, and its test.
AGENT = """
def until(holds):
    for _ in range(3000):
        if holds(): return
        time.sleep(0.02)
    sys.exit("waited in vain")
def meet(*names):
    (notes / f"here-{task or brief['role']}").write_text(f"{os.getpid()} {os.environ['BACKLOGC_JOB']} {Path.cwd()}")
    until(lambda: all((notes / f"here-{name}").exists() for name in names))
def journal_has(text): return text in Path(report_file).parents[2].joinpath("journal.jsonl").read_text()
def after_the_verdict_on(other): until(lambda: journal_has(f'"accepted","dispatch":"{other}"'))
if task:
    Path(f"{task}.txt").write_text("done")
    report = {"summary": "Done."}
"""
ACCEPTED, REJECTED = ("completed", "accepted"), ("completed", "rejected")


@pytest.fixture
def planned(example):
    """Brings a sprint with a story for each of these tasks past Gate 2."""

    def plan(tasks, script="", **settings):
        example.configure(**{"checks": []} | settings)
        stories = "".join(f"- [ ] S-{name[1:]}: Write {name}\n" for name in tasks)
        example.commit({"backlog.md": f"# Backlog\n\n## E1: Files\n\n{stories}"})
        (example.notes / "plan.yaml").write_text(json.dumps({"tasks": [task(name, **tasks[name]) for name in tasks]}))
        example.agent(before=AGENT, after=script)
        example.to("G2", "--plan", str(example.notes / "plan.yaml"))
        example("gate", "G2", "approve")

    return plan


def task(name, run="true", scope=(), after=()):
    contract = {
        "deliverables": [{"path": f"{name}.txt", "kind": "must-change"}],
        "criteria": [{"says": f"{name} is done", "run": f"grep -q done {name}.txt && {run}"}],
        "scope": scope,
    }
    words = {"title": f"Write {name}", "instructions": f"Write {name}.txt"}
    return {"id": name, "stories": f"S-{name[1:]}", "after": after, "contract": contract} | words


def verdicts_of(example, work):
    return [(each["lifecycle"], each["verdict"]) for each in example.facts()["dispatches"] if each["work"] == work]


def told(example, name):
    """The process, the job and the folder of an agent that has met the others."""
    return (example.notes / f"here-{name}").read_text().split()


def left_behind(git):
    return git("worktree", "list").splitlines()[1:] + list(Path.home().glob(".local/state/backlogc/*"))


def test_independent_tasks_and_the_reviewers_run_at_once_and_the_others_wait(example, planned, git):
    planned(
        {
            "T1": {"scope": ["docs/*.md"], "run": 'test "$BACKLOGC_JOB" = 0'},
            "T2": {"after": ["T1"]},
            "T3": {"scope": ["docs/guide.md"]},
            "T4": {},
        },
        """
        assert Path("ready").exists()
        if task in ("T1", "T4"): meet("T1", "T4")
        if task in ("T2", "T3"): assert Path("T1.txt").exists()
        if stage == "REVIEW": meet("review", "second_review")
        """,
        setup=[f"touch ready; echo >>{example.notes}/setups"],
        jobs=3,
    )
    example.to("G3")
    assert example.verdicts("EXECUTE") + example.verdicts("REVIEW") == [ACCEPTED] * 6
    assert (told(example, "T1")[1], told(example, "T4")[1]) == ("1", "2")
    assert len({told(example, "T1")[2], told(example, "T4")[2], str(example.worktree)}) == 3
    jobs = {each["job"] for each in example.facts()["dispatches"]}
    assert len((example.notes / "setups").read_text()) == 2 + len(jobs)
    example.finish()
    assert (set(example.statuses().values()), len(list(Path().glob("T?.txt")))) == ({"done"}, 4)
    assert (Path("ready").exists(), left_behind(git)) == (False, [])


@pytest.mark.parametrize("gives_way", [True, False])
def test_two_tasks_that_pass_alone_and_fail_together_are_never_both_verified(example, planned, gives_way):
    planned(
        {"T1": {"run": "test ! -e port"}, "T2": {"scope": ["port"]}},
        f"""
        if task == "T2": after_the_verdict_on("d1"), Path("port").touch()
        if task == "T2" and {gives_way} and Path("T1.txt").exists(): Path("port").unlink()
        """,
        attempts=1,
    )
    example("run", "s1", "--jobs", "2", status=3)
    assert verdicts_of(example, "T2") == [REJECTED, ACCEPTED if gives_way else REJECTED]
    assert [story["verified"] for story in example.facts()["stories"]] == [True, gives_way]
    retry = example.prompts("EXECUTE")[-1]
    assert "it passes alone, but it clashes with T1" in retry
    assert "test ! -e port" in retry.partition("Checks that must also pass")[2].partition("##")[0]


def test_a_task_that_fails_alone_spends_its_attempt_and_a_blocked_one_holds_up_no_other(example, planned):
    script = f"""
        if task == "T2": after_the_verdict_on("d1"), Path("T2.txt").write_text("not yet")
        if task == "T3": report = {{"blocker": {QUESTION}}}
    """
    planned({"T1": {}, "T2": {}, "T3": {}, "T4": {}}, script, attempts=1, jobs=2)
    example.to("blocker")
    assert verdicts_of(example, "T2") == [REJECTED]
    assert [story["verified"] for story in example.facts()["stories"]] == [True, False, False, True]


def test_a_file_that_two_tasks_turn_out_to_share_is_not_overwritten(example, planned, git):
    planned(
        {"T1": {"scope": ["notes.d"]}, "T2": {"scope": ["**/*.log"]}},
        """
        if task == "T2": after_the_verdict_on("d1")
        if task: Path("notes.d").mkdir(exist_ok=True), open("notes.d/all.log", "a").write(task)
        """,
        attempts=1,
        jobs=2,
    )
    example.to("G3")
    assert "both changed notes.d/all.log" in example.prompts("EXECUTE")[-1]
    assert git("show", "sprint/s1:notes.d/all.log") == "T1T2"


def test_a_quota_pauses_all_jobs_and_no_work_or_attempt_is_lost(example, planned):
    script = """
        if task in ("T1", "T2") and once(task): meet("T1", "T2", "T3"); report = {"quota_until": "tomorrow"}
        if task == "T3": meet(), until(lambda: journal_has('"excused"'))
    """
    planned({"T1": {}, "T2": {}, "T3": {}, "T4": {}}, script, attempts=1, jobs=3)
    assert "until tomorrow" in example("run", "s1", status=3)
    assert example.verdicts("EXECUTE") == [("failed", None), ("failed", None), ACCEPTED]
    example.to("G3")
    assert verdicts_of(example, "T3") == [ACCEPTED]


def test_the_budget_counts_what_is_in_flight(example, planned):
    script = """
        report["usage"] = {"usd": 1}
        if task in ("T2", "T3"): meet("T2", "T3")
    """
    planned({f"T{number}": {} for number in range(1, 6)}, script, jobs=4, budget={"usd": 3})
    assert "$3.00 is spent" in example.to("blocker")
    assert example.verdicts("EXECUTE") == [ACCEPTED] * 3


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda sent: sent.name)
def test_every_agent_is_watched_and_ends_with_the_run_or_with_the_next(example, planned, sent):
    script = """
        if task and once(task):
            daemon = subprocess.Popen(["sleep", "60"], start_new_session=True)
            (notes / f"daemon-{daemon.pid}").touch()
            print("busy with", task, flush=True), meet(), time.sleep(60)
    """
    planned({"T1": {}, "T2": {}}, script, attempts=1, jobs=2)
    run = subprocess.Popen(
        [BIN / "backlogc", "run", "s1"],
        stdin=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while len(list(example.notes.glob("here-*"))) < 2 and run.poll() is None:
        time.sleep(0.02)
    with subprocess.Popen([BIN / "backlogc", "sprint", "watch"], stdout=subprocess.PIPE, text=True) as watch:
        assert [watch.stdout.readline().split("  ")[-1] for _ in range(2)] == [
            f"d{number} EXECUTE T{number}: busy with T{number}\n" for number in (1, 2)
        ]
        run.send_signal(sent)
        assert run.wait(30) == (-sent if sent == signal.SIGKILL else 130)
        watch.stdout.read()
    pids = [told(example, "T1")[0], told(example, "T2")[0], *(each.name[7:] for each in example.notes.glob("daemon-*"))]
    assert list(map(is_gone, pids)) == [sent != signal.SIGKILL] * 4
    example.to("G3", "--jobs", "1")
    assert all(map(is_gone, pids))
    assert "The files of the last attempt are still in the worktree" in example.prompts("EXECUTE")[-1]


def test_killed_after_every_event_with_several_dispatches_open(example, planned, git):
    planned({"T1": {}, "T2": {}, "T3": {}}, attempts=1, jobs=2)
    before = len(example.journal.read_text().splitlines())
    assert restarted(DIES_AFTER_ONE_EVENT, "run", "s1") == (3, len(example.journal.read_text().splitlines()) - before)
    dispatches = example.facts()["dispatches"]
    accepted = sorted(each["work"] for each in dispatches if each["verdict"] == "accepted")
    assert (accepted, {each["job"] for each in dispatches}) == (["T1", "T2", "T3", "review", "second_review"], {1, 2})
    example.finish()
    assert (set(example.statuses().values()), len(list(Path().glob("T?.txt"))), left_behind(git)) == ({"done"}, 3, [])


def test_a_persons_commit_to_the_branch_meanwhile_is_kept_and_so_are_the_tasks(example, planned, git):
    script = """
        if task: meet("T1", "T2")
        if task == "T1":
            commit = ["git", "-C", (notes / "worktree").read_text(), "commit", "--allow-empty", "-m", "By hand"]
            subprocess.run(commit, env=os.environ | {"GIT_COMMITTER_NAME": "Someone"})
        if task == "T2": after_the_verdict_on("d1")
    """
    planned({"T1": {}, "T2": {}}, script, jobs=2)
    (example.notes / "worktree").write_text(str(example.worktree))
    said = example("run", "s1", status=1)
    git("-C", example.worktree, "merge", said.partition("git merge ")[2][:12])
    example.to("G3")
    assert {"By hand", "Write T1", "Write T2"} <= set(git("log", "--format=%s", "sprint/s1").splitlines())


def test_an_agent_that_kills_its_watcher_has_failed_and_is_ended(example, planned):
    script = "if task == 'T1': meet(), os.kill(os.getppid(), signal.SIGKILL), time.sleep(60)"
    planned({"T1": {}, "T2": {}}, script, attempts=1, jobs=2)
    example.to("blocker")
    assert (verdicts_of(example, "T1"), is_gone(told(example, "T1")[0])) == ([("failed", "rejected")], True)


def test_a_person_is_given_one_dispatch_at_a_time(example, planned):
    planned({"T1": {}, "T2": {}}, stages={"execute": {"kind": "manual"}}, jobs=2)
    assert str(example.worktree) in example.to("agent")
    assert example.stages() == ["EXECUTE"]


@pytest.mark.parametrize(
    ("one", "other", "meet"),
    [
        ("src/a.py", "src/a.py", True),
        ("src/a.py", "src/b.py", False),
        ("src", "src/a.py", True),
        ("src/", "src/**/*.py", True),
        ("src", "src2", False),
        ("src", "**/*.md", True),
        ("**", "Makefile", True),
        ("**/*.md", "src/a.py", False),
        ("**/*.md", "src/*.py", False),
        ("src/*", "**/test_*.py", True),
        ("**/a/", "*.py", True),
        ("docs/**", "src/**", False),
    ],
)
def test_which_paths_meet(one, other, meet):
    assert may_meet(one, other) == may_meet(other, one) == meet
