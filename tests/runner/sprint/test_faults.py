"""When the machine or an agent misbehaves, a real `backlogc` says what to do, and can go on afterwards."""

import json
import os
import pty
import shlex
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from grammar import limits
from tests.conftest import BIN
from tests.runner.sprint.conftest import NOTES, QUESTION

VERIFY = "verify .git/contract.yaml --base HEAD"
RUN, GATE, REPORT, DIFF = "run s1", "gate G1 approve", "report -o .git/page.html", "diff HEAD"
ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
HOSTILE = "Red \x1b]0;title\x07 \x1b[2J \x9b2J \0 alert"


@pytest.fixture
def project(example):
    contract(criteria=[{"says": "There is a backlog", "run": "test -f backlog.md"}])
    return example


@pytest.fixture
def expect(backlogc):
    """Runs each command, and checks its status and a part of what it says."""

    def expect(outcomes, **options):
        for command, (status, says) in outcomes.items():
            done = backlogc(*shlex.split(command), status=status, **options)
            assert says in done.stdout + done.stderr, command

    return expect


@pytest.fixture
def with_own_mounts():
    """Runs a script in a mount namespace of its own, so that a disk can really be full or read-only."""
    if subprocess.run("unshare -rm mount -t tmpfs none .", shell=True, capture_output=True).returncode:
        pytest.skip("needs Linux, and leave to run `unshare -rm`")

    def run(script):
        command = ["unshare", "-rm", "sh", "-c", f"exec 2>&1; {script}"]
        said = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True).stdout
        assert "Traceback" not in said, said
        return said

    return run


def contract(**promises):
    Path(".git/contract.yaml").write_text(json.dumps(promises))


def test_without_git(project, expect):
    needs_git = dict.fromkeys((VERIFY, RUN, GATE, DIFF, "git-setup"), (2, "help: install git"))
    others = {"doctor": (1, "git is not installed"), REPORT: (0, "Wrote"), "init": (0, "3 stories")}
    expect(needs_git | others, env=os.environ | {"PATH": str(BIN)})


def test_without_a_commit(project, expect, git):
    git("update-ref", "-d", "HEAD")
    needs_one = dict.fromkeys((VERIFY, RUN, DIFF), (2, "help: git add . && git commit"))
    others = {"doctor": (0, "no commit yet"), REPORT: (0, "Wrote"), "init": (0, "3 stories")}
    expect(needs_one | others | {GATE: (1, "backlogc run NAME"), "git-setup": (0, "git now merges")})


def test_a_detached_head_stops_only_a_new_sprint(project, expect, git):
    git("checkout", "--quiet", "--detach")
    expect({RUN: (1, "git switch"), "doctor": (0, "git switch"), VERIFY: (0, "pass"), DIFF: (0, "not changed")})
    expect({REPORT: (0, "Wrote"), "git-setup": (0, "git now merges")})

    project.skip_to("G3")
    git("checkout", "--quiet", "--detach")
    expect({"gate G3 approve": (0, "Recorded"), RUN: (0, "merged into main")})
    assert "def slugify" in git("show", "main:slugs.py")


def test_a_file_in_place_of_the_store(project, expect):
    Path(".backlogc").touch()
    expect({VERIFY: (2, "a file is in the way"), RUN: (1, "make .backlogc a writable"), "doctor": (1, ".backlogc")})


def test_a_read_only_store_is_refused_before_any_work_and_can_still_be_read(example, with_own_mounts):
    example.skip_to("G1")
    contract(criteria=[{"says": "It holds", "run": "true"}])
    commands = (VERIFY, GATE, RUN, "doctor", "sprint show", REPORT)
    said = with_own_mounts(
        "mount --bind .backlogc .backlogc; mount -o remount,bind,ro .backlogc; "
        + "".join(f"backlogc {command}; echo status $?; " for command in commands)
    )
    verify, gate, run, doctor, show, report, _ = said.split("\nstatus ")
    assert "read-only file system" in verify
    assert "running" not in verify
    assert all(".backlogc writable" in each for each in (gate, run))
    assert "a writable folder" in doctor
    assert "waiting for G1" in show
    assert "Wrote" in report
    assert [line[7:] for line in said.splitlines() if line.startswith("status ")] == ["2", "2", "2", "1", "0", "0"]


def test_a_full_disk_stops_each_command_and_the_sprint_goes_on_once_there_is_room(project, with_own_mounts, tmp_path):
    project.agent(
        after=f"""
        if stage == "REFINE" and once("full"):
            hand_in()
            os.system("cat /dev/zero >{tmp_path}/disk/.git/filler")
            sys.exit()
    """
    )
    commands = (RUN, RUN, VERIFY, REPORT, "git-setup", "init new/backlog.md")
    said = with_own_mounts(
        "mkdir disk; mount -t tmpfs -o size=2m none disk; git clone --quiet . disk; "
        f"cp -r {NOTES} .git/contract.yaml disk/.git; cd disk; "
        + "".join(f"backlogc {command}; echo status $?; " for command in commands)
        + f"rm .git/filler; backlogc {RUN}"
    )
    *refusals, resumed = said.split("\nstatus 2\n")
    assert len(refusals) == len(commands), said
    assert all("help: free some disk space" in each for each in refusals), said
    assert "d2 accepted" in resumed
    assert "Gate 1" in resumed


def test_a_closed_pipe_is_quiet_and_loses_nothing(project):
    reading, writing = os.pipe()
    os.close(reading)
    for command in (VERIFY, RUN, GATE, REPORT, DIFF, "doctor", "init", "git-setup"):
        done = subprocess.run(
            [BIN / "backlogc", *command.split()], stdin=subprocess.DEVNULL, stdout=writing, stderr=subprocess.PIPE
        )
        assert (done.returncode, b"rror" in done.stderr) == (1, False), command
    os.close(writing)
    assert project.facts()["stage"] == "PLAN"


def test_under_an_ascii_locale_paths_commands_and_names_are_utf_8(project, expect, git, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(Path.cwd().rename(tmp_path_factory.mktemp("moved") / "Größe"))
    project.notes = Path(NOTES).resolve()
    project.configure(checks=["echo 登录"])
    project.commit({"backlog.md": Path("backlog.md").read_text().replace("gives lower", "登录 gives lower")})
    project.agent(
        after="""
        if stage == "PLAN": report["tasks"][0]["contract"]["deliverables"].append({"path": "Ma\\xdfe.txt"})
        if task == "T1": open(b"Ma\\xc3\\x9fe.txt", "w").close()
    """
    )
    ascii_only = {"env": os.environ | ASCII}
    for gate in ("G1", "G2"):
        expect({"run s1 --story SL-001": (3, f"Gate {gate[1]}")}, **ascii_only)
        project("gate", gate, "approve")
    expect({RUN: (3, "Gate 3"), "gate G3 approve --by Jürgen --json": (0, "PROMOTE")}, **ascii_only)
    expect({RUN: (0, "merged"), REPORT: (0, "Wrote"), "diff HEAD~3": (0, "finished")}, **ascii_only)
    assert "By Jürgen" in Path("docs/sprints/s1/decisions.md").read_text()

    generated = {"path": "Maße.txt", "kind": "generated", "run": "touch Maße.txt"}
    contract(deliverables=[generated], criteria=[{"says": "Größe", "review": "Taste"}])
    accept = f"{VERIFY} --accept Größe --by Jürgen --note Schön --json"
    expect({accept: (0, "J\\u00fcrgen"), VERIFY: (0, "generated anew")}, **ascii_only)
    expect({"doctor": (0, "Nothing needs"), "init": (0, "3 stories"), "git-setup": (0, "git now")}, **ascii_only)


def test_bytes_that_are_not_utf_8_in_a_file_s_name_and_an_argument_are_recorded(example):
    example.skip_to("G2")
    example.agent(after="""if task == "T1": open(b"caf\\xe9.txt", "w").close()""")
    example("gate", "G2", "approve", "--by", "Ren\udce9", "--response", "Voil\udce0", "--json")
    example.to("G3")
    journal = example.journal.read_text()
    assert '"by":"Ren\ufffd","response":"Voil\ufffd"' in journal
    assert '"left_out":["caf\ufffd.txt"]' in journal


def test_an_agent_cannot_drive_the_terminal_or_spoil_the_records(example):
    example.configure(attempts=1)
    example.agent(
        after=f"""
        hostile = {HOSTILE!r}
        if stage == "SCOPE" and once("chat"): sys.exit(hostile)
        if stage == "SCOPE": report["document"] += hostile
        if stage == "REFINE": report["summary"] = hostile
        if stage == "PLAN": report = {{"blocker": {QUESTION} | {{"question": hostile}}}}
    """
    )
    ours, theirs = pty.openpty()
    terminal = {"stdin": theirs, "stdout": theirs, "stderr": theirs, "env": os.environ | {"TERM": "xterm"}}
    process = subprocess.Popen([BIN / "backlogc", "run", "s1"], **terminal)
    os.close(theirs)
    os.write(ours, b"2\nTry again\napprove\n\n\n")
    shown = b""
    with suppress(OSError):
        while chunk := os.read(ours, 65536):
            shown += chunk
    os.close(ours)
    assert process.wait() == 3, shown
    assert b"this option is to give up" in shown
    assert shown.count(b"alert") == 4
    assert not any(code.encode() in shown for code in ("\x1b]", "\x07", "\x1b[2J", "\x9b", "\0"))
    assert Path(".backlogc/sprints/s1/sprint.md").read_text().replace("\n", "").isprintable()


def test_half_a_character_in_what_an_agent_says_is_no_crash(example):
    example.agent(before=r"report = {'quota_until': 'soon \ud83d'}")
    assert "until soon ?" in example("run", "s1", status=3)


@pytest.mark.parametrize(
    ("stage", "fault", "reason"),
    [
        ("SCOPE", f"report['document'] += 'x' * {limits.REPORT_BYTES}", "the report is larger than 2 MB"),
        ("SCOPE", "os.execvp('yes', ['yes'])", "ended after 256 MB of output"),
        ("SCOPE", "os.symlink(notes / 'outside', report_file); sys.exit()", "no report was handed in"),
        ("REFINE", "report['observations'][0]['cites'] = ['link/outside:1']", "names no file of the project"),
        ("REFINE", "report['observations'][0]['cites'] = [f'{notes}/outside:1']", "names no file of the project"),
        ("PLAN", "report['tasks'][0]['contract']['deliverables'][0]['path'] = '../a'", "not a path inside"),
    ],
    ids=["report", "output", "linked report", "linked citation", "absolute citation", "deliverable"],
)
def test_what_is_too_large_or_leads_outside_is_rejected(example, git, stage, fault, reason):
    (example.notes / "outside").write_text(json.dumps({"document": "Build SL-001 and SL-002."}))
    Path("link").symlink_to(example.notes)
    git("add", "link")
    example.configure(attempts=1, checks=[])
    example.agent(after=f"if stage == {stage!r}: {fault}")
    shown = example.to("blocker")
    assert f"{stage} was rejected once, because" in shown
    assert reason in shown
    for output in Path(".backlogc/sprints/s1/dispatches").glob("*/stdout"):
        output.unlink()  # pytest keeps its folders.


def test_a_contract_reads_and_deletes_nothing_outside_the_repository(project, expect):
    outside = project.notes / "junit.xml"
    outside.write_text('<testsuite tests="1"><testcase name="one"/></testsuite>')
    Path("link").symlink_to(project.notes)
    contract(
        deliverables=[{"path": "link/junit.xml", "kind": "generated", "run": "true"}],
        criteria=[{"says": "The tests pass", "run": "true", "junit": "link/junit.xml"}],
    )
    expect({VERIFY: (1, "is a symlink that leaves the repository")})
    expect({VERIFY: (1, "link/junit.xml, which leads outside the repository")})
    assert outside.exists()


def test_too_much_for_a_receipt_is_refused(project, expect):
    contract(criteria=[{"says": "It reads well", "review": "Taste"}], commands=["yes"])
    with Path(".git/film").open("wb") as film:
        film.truncate(limits.FILE_BYTES + 1)
    attach = f"{VERIFY} --accept 1 --by Someone --attach .git/film"
    expect({VERIFY: (1, "ended after 256 MB of output"), attach: (2, "at most 64 MB")})
