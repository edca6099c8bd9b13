import json
import shutil
import subprocess
import sys
import textwrap
from contextlib import redirect_stderr, redirect_stdout
from io import BytesIO, TextIOWrapper
from pathlib import Path

import pytest

from backlog.cli import build_app
from grammar.errors import BacklogError
from runner.sprint.session.sprint import Sprint
from runner.system.git import Git
from tests.conftest import ROOT

# What a test and its agent tell each other. It is copied with the project, and git does not see it.
NOTES = ".git/notes-of-the-test"
# The example's scripted agent, with a test's own lines run before and after it.
WRAPPER = """
import json, os, runpy, signal, subprocess, sys, time
from pathlib import Path
stage, dispatch, report_file = (os.environ["BACKLOGC_" + name] for name in ("STAGE", "DISPATCH", "REPORT"))
notes = Path(report_file.partition(".backlogc")[0], {notes!r})
brief = json.loads(Path(os.environ["BACKLOGC_BRIEF"]).read_text())
task = brief.get("task", {{}}).get("id")
(notes / (dispatch + ".prompt")).write_bytes(sys.stdin.buffer.read())
def once(name):
    return not (notes / name).exists() and not (notes / name).touch()
def hand_in():
    Path(report_file).write_text(json.dumps(report))
report = None
exec((notes / "before").read_text())
if report is None:
    report = runpy.run_path({agent!r})["STAGES"][stage](brief)
exec((notes / "after").read_text())
hand_in()
"""
QUESTION = {"question": "Which database?", "options": ["SQLite", "Postgres"], "recommendation": "SQLite"}


class Example:
    """The example project in the current folder. Commands run in this process, and agents in their own."""

    def __init__(self, git, shelf):
        """`shelf` is a folder that outlasts the test, for the agent's program and for copies of the project."""
        self.git, self.notes, self._shelf = git, Path(NOTES).resolve(), shelf
        self._restore("start", self._set_up)

    def _set_up(self):
        subprocess.run([ROOT / "examples/sprint/setup.sh", "."], check=True)
        (self._shelf / "agent.py").write_text(WRAPPER.format(notes=NOTES, agent=str(ROOT / "examples/sprint/agent.py")))
        self.notes.mkdir()
        self.agent()
        self.configure()

    def skip_to(self, gate):
        """Replace the project with one whose sprint s1 has come to this gate without incident, or is yet to `start`."""

        def play():
            self.skip_to({"G1": "start", "G2": "G1", "G3": "G2"}[gate])
            self.to(gate)

        self._restore(gate, play)

    def _restore(self, name, make):
        """Only the first test that needs a state pays for making it. The others get a copy."""
        kept, here = self._shelf / name, Path.cwd()
        if not kept.exists():
            make()
            shutil.copytree(here, kept, ignore=shutil.ignore_patterns("worktrees"))
            return
        for path in here.iterdir():
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
        shutil.copytree(kept, here, dirs_exist_ok=True)
        if self.journal.exists():
            sprint = Sprint(Git(here), "s1")
            sprint.worktree.create(sprint.state.head)

    def agent(self, before="", after=""):
        for name, code in (("before", before), ("after", after)):
            (self.notes / name).write_text(textwrap.dedent(code))

    def untie(self):
        """SL-002 no longer waits for SL-001."""
        self.commit({"backlog.md": Path("backlog.md").read_text().replace("| 3 | M | SL-001 |", "| 3 | M | - |")})

    def configure(self, agent=(), **settings):
        command = {"kind": "command", "command": [sys.executable, "-S", str(self._shelf / "agent.py")]}
        settings = {"agent": command | dict(agent), "checks": ["python3 -m unittest discover -s tests"]} | settings
        self.commit({"backlogc.yaml": json.dumps(settings)})

    def commit(self, files, folder="."):
        for name, text in files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_text(text)
        self.git("-C", folder, "add", *files)
        self.git("-C", folder, "commit", "--quiet", "--allow-empty", "-m", "A person's change")

    def __call__(self, *args, status=0):
        streams = [TextIOWrapper(BytesIO(), encoding="utf-8", write_through=True) for _ in range(2)]
        with redirect_stdout(streams[0]), redirect_stderr(streams[1]):
            try:
                build_app(args[0])(list(args))
            except SystemExit as stop:
                code, said = stop.code, ""
            except BacklogError as error:
                code, said = error.exit_status, f"{error}\n{error.hint}"
        out, err = (stream.buffer.getvalue().decode() for stream in streams)
        assert code == status, out + err + said
        return out if "--json" in args else out + err + said

    def to(self, gate, *options, name="s1"):
        """Run up to a gate, approving those before it."""
        shown = self("run", name, *options, status=3)
        while (waiting := self.facts(name)["waiting_for"]) != gate:
            assert waiting in ("G1", "G2"), shown
            self("gate", waiting, "approve")
            shown = self("run", name, status=3)
        return shown

    def finish(self, *decision, name="s1"):
        self("gate", "G3", *(decision or ["approve"]))
        return self("run", name)

    def facts(self, name="s1"):
        return json.loads(self("sprint", "show", name, "--json"))

    def verdicts(self, stage):
        return [(each["lifecycle"], each["verdict"]) for each in self.facts()["dispatches"] if each["stage"] == stage]

    def stages(self, name="s1"):
        return [each["stage"] for each in self.facts(name)["dispatches"]]

    def statuses(self):
        return {story["id"]: story["status"] for story in json.loads(self("compile", "--json"))["stories"]}

    def prompts(self, stage, name="s1"):
        ids = [each["id"] for each in self.facts(name)["dispatches"] if each["stage"] == stage]
        return [(self.notes / f"{each}.prompt").read_bytes().decode() for each in ids]

    @property
    def journal(self):
        return Path(".backlogc/sprints/s1/journal.jsonl")

    @property
    def worktree(self):
        return Sprint(Git(Path.cwd()), "s1").worktree.path


@pytest.fixture
def example(git, tmp_path_factory):
    shelf = tmp_path_factory.getbasetemp() / "example"
    shelf.mkdir(exist_ok=True)
    return Example(git, shelf)
