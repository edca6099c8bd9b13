"""The hooks' commands and the action's scripts, run as pre-commit and a runner would run them."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from tests.backlog.cli.commands import run
from tests.conftest import ROOT

STEPS = {step["id"]: step for step in YAML().load(ROOT / "action.yml")["runs"]["steps"]}
ODD_NAME = "-my $(touch ran) plan.md"
pytestmark = pytest.mark.usefixtures("writeback")


def step(name, **values):
    values.setdefault("PYTHON", sys.executable)
    assert values.keys() == STEPS[name]["env"].keys()
    environment = os.environ | values | {"RUNNER_TEMP": str(Path.cwd()), "GITHUB_STEP_SUMMARY": "summary.txt"}
    command = ["bash", "-e", "-o", "pipefail", "-c", STEPS[name]["run"]]
    return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")


def test_the_hooks_report_and_fix():
    shutil.copy("drifted.md", "backlog.md")
    lint, fix = (shlex.split(hook["entry"])[1:] for hook in YAML().load(ROOT / ".pre-commit-hooks.yaml"))
    run(*lint, status=1)
    run(*fix)
    run(*lint)


def test_no_input_is_spliced_into_a_script():
    assert not [name for name, each in STEPS.items() if "${{" in each.get("run", "")]


def test_the_action_leads_to_the_library_of_its_python(monkeypatch):
    Path("backlogc/bin").mkdir(parents=True)
    Path("backlogc/bin/backlogc").write_text('#!/bin/sh\necho "$LD_LIBRARY_PATH"\n')
    Path("backlogc/bin/backlogc").chmod(0o755)
    monkeypatch.setenv("LD_LIBRARY_PATH", "/own")
    assert step("lint", BACKLOG="", SARIF="", PYTHON="/cache/x64/bin/python").stdout == "/cache/x64/lib:/own\n"


def test_the_action_annotates_and_writes_sarif():
    shutil.copy("drifted.md", ODD_NAME)
    done = step("lint", BACKLOG=ODD_NAME, SARIF="out.sarif")
    assert done.returncode == 1
    assert f"::error file={ODD_NAME},line=16" in done.stdout
    assert '"ruleId": "wrong-total"' in Path("out.sarif").read_text()
    assert not Path("ran").exists()


def test_the_action_holds_a_branch_to_a_policy(git):
    shutil.copy("before.md", "backlog.md")
    git("init")
    git("add", "backlog.md")
    git("commit", "-m", "Plan")
    git("switch", "-c", "agent/work")
    run("remove", "TD-032")
    git("commit", "-am", "Cut a story")
    assert step("diff", BACKLOG="", BASE="main", POLICY="writeback").returncode == 1
    assert "TD-032" in Path("summary.txt").read_text(encoding="utf-8")
    assert step("diff", BACKLOG="backlog.md", BASE="main", POLICY="operator").returncode == 0
    assert "fetch-depth" in step("diff", BACKLOG="", BASE="absent", POLICY="operator").stdout
