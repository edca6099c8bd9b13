"""When the machine misbehaves, the file is whole and the message says what to do."""

import os
import pty
import resource
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from compiler.compilation import compile_files
from grammar import limits
from grammar.errors import BacklogError
from tests.conftest import BIN

TICK = ("done", "TD-001", "-b", "before.md")


def test_a_disk_that_fills_up_leaves_the_old_file_and_no_litter(backlogc, writeback, monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # Under the limit, Python would leave its cache cut short.
    before = {path.name: path.read_bytes() for path in writeback.iterdir()}
    done = backlogc(*TICK, status=2, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500)))
    assert "before.md: cannot save" in done.stderr
    assert {path.name: path.read_bytes() for path in writeback.iterdir()} == before


def test_the_users_modules_do_not_stand_in_for_ours(backlogc, writeback, monkeypatch):
    for name in ("writer", "grammar", "typer"):
        Path(f"{name}.py").write_text("raise SystemExit(9)")
    monkeypatch.setenv("PYTHONPATH", ".")
    backlogc(*TICK, status=0)


@pytest.mark.parametrize("call", ["fsync", "replace"])
def test_a_kill_during_a_save_leaves_the_old_file(backlogc, writeback, call):
    before = Path("before.md").read_bytes()
    dying = f"import os; os.{call} = lambda *_: os.kill(os.getpid(), 9); from backlog.cli import main; main()"
    assert subprocess.run([sys.executable, "-c", dying, *TICK]).returncode == -signal.SIGKILL
    assert Path("before.md").read_bytes() == before
    backlogc(*TICK, status=0)


def test_a_closed_pipe_is_no_crash(writeback):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([BIN / "backlogc", "compile", "before.md"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, b"")


def test_without_git_or_commits_the_message_says_what_to_do(backlogc, git, writeback):
    Path("c.yaml").write_text("criteria: []\n")
    verify = ("verify", "c.yaml", "--base", "HEAD")
    without_git = os.environ | {"PATH": str(BIN)}
    assert "install git" in backlogc(*verify, status=2, env=without_git).stderr
    backlogc(*TICK, status=0, env=without_git)
    assert "git init" in backlogc(*verify, status=2).stderr
    git("init", "--quiet")
    assert "no commit yet" in backlogc(*verify, status=2).stderr


@pytest.mark.parametrize("command", [("next", "b.md"), ("lint", "b.md"), ("done", "S-1", "-b", "b.md")])
def test_a_title_cannot_drive_the_terminal(command):
    hostile = "Red \x1b]0;title\x07 \x1b[2J \x9b2J \ufdd08\ufdd1 alert"
    Path("b.md").write_text(f"| ID | Story | Status |\n|---|---|---|\n| S-1 | {hostile} | simmering |\n")
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [BIN / "backlogc", *command], stdout=theirs, stderr=theirs, env=os.environ | {"TERM": "xterm", "NO_COLOR": ""}
    )
    os.close(theirs)
    shown = b""
    with suppress(OSError):
        while chunk := os.read(ours, 65536):
            shown += chunk
    process.wait()
    os.close(ours)
    assert b"alert" in shown
    assert b"\x1b[1m" in shown
    assert not any(code.encode() in shown for code in ("\x1b]", "\x07", "\x1b[2J", "\x9b", "\x1b[8m"))


@pytest.mark.parametrize(
    ("make", "says"),
    [
        (lambda: b"a\n" * (limits.FILE_BYTES // 2 + 1), "larger than 64 MB"),
        (lambda: b"# Plan\n" + b"a" * (limits.LINE_CHARACTERS + 1), "b.md:2: this line is longer"),
        (lambda: b"# Plan\n\n" + b"- " * 5000 + b"deep\n", "b.md:3: lists or quotes are nested"),
    ],
    ids=["size", "line", "nesting"],
)
def test_past_a_limit_comes_a_refusal(make, says):
    with pytest.raises(BacklogError, match=says):
        compile_files({"b.md": make()})


def test_lint_loads_neither_the_runner_nor_the_rewriting(writeback):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "backlog", "lint", "before.md"], capture_output=True, text=True
    )
    assert " compiler.lint" in done.stderr
    assert " runner" not in done.stderr
    assert " writer.write" not in done.stderr


@pytest.mark.parametrize(("name", "module"), [("lint", "lint"), ("next", "next_"), ("set", "bulk_edits")])
def test_an_everyday_command_loads_no_other(name, module):
    program = f"import sys, backlog.cli; backlog.cli.build_app({name!r}); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout.split()
    assert [each for each in loaded if each.startswith(("backlog.cli.commands.", "runner"))] == [
        f"backlog.cli.commands.{module}"
    ]
