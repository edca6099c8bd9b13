"""What each real program lets a task do, and that backlogc foresees what it refuses."""

import json
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from runner.agents.calling import collect, launch
from runner.agents.refusals import why_refused
from tests.runner.agents.mock_model import Run, Write
from tests.runner.agents.programs import playing
from tests.runner.agents.scenes import DONE, call_for

pytestmark = pytest.mark.agents
PROTECTED = (".pre-commit-config.yaml", ".husky/pre-commit", ".npmrc", ".vscode/tasks.json", ".cargo/config.toml")
SERVES = "python3 -c \"import socket; socket.create_server(('127.0.0.1', 0))\" && touch served"


@pytest.fixture
def outcomes(model, git, tmp_path, tmp_path_factory):
    git("init")

    def of(kind, steps, **task):
        call = replace(call_for(kind, tmp_path_factory.mktemp("dispatch"), tmp_path), **task)
        model.next_step = playing(*steps, DONE)
        launch(call, "test")
        return [step.outcome for step in collect(call).trace.steps]

    return of


def at_home(name, text):
    (path := Path.home() / name).parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        file.write(text)


def test_claude_may_write_the_protected_files_that_its_task_declares_and_no_others(outcomes):
    at_home(".claude/settings.json", json.dumps({"permissions": {"ask": ["Edit(.vscode/launch.json)"]}}))
    granted = [*PROTECTED, ".gitmodules"]
    withheld = [".yarnrc", ".git/hooks/pre-commit", ".claude/settings.json", ".vscode/launch.json"]
    steps = [Write(name, "# new\n") for name in (*granted, *withheld)]
    seen = outcomes("claude", steps, paths=(*granted, *withheld[1:]))
    assert seen == ["ran"] * len(granted) + ["denied"] * len(withheld)
    assert [name for name in (*granted, *withheld) if Path(name).exists()] == granted


def test_claude_may_run_a_contracts_command_of_any_shape_and_no_other(outcomes, monkeypatch):
    monkeypatch.setenv("PYTHON", sys.executable)
    commands = (
        "WORDS='a b' perl -e 'mkdir 1'",
        '"$PYTHON" -c \'open("2", "w")\'',
        "[ \"$(perl -e 'mkdir 3; print 3')\" = 3 ]",
        'for each in 4 5; do perl -e "mkdir $each"; done',
    )
    steps = [*map(Run, commands), Run(f"{commands[1]}; make install")]
    assert outcomes("claude", steps, commands=commands) == ["ran"] * len(commands) + ["denied"]
    assert sorted(path.name for path in Path().glob("[0-9]")) == list("12345")


@pytest.mark.parametrize(("choice", "has_sockets"), [("", True), ("network_access = false", False)])
def test_codex_has_its_caches_and_has_sockets_unless_the_user_says_no(outcomes, choice, has_sockets):
    # This home lies under the temporary folder, which the sandbox would leave open.
    at_home(".codex/config.toml", f"[sandbox_workspace_write]\nexclude_slash_tmp = true\n{choice}\n")
    at_home("go/pkg/kept", "")
    outcomes("codex", [Run(SERVES), Run("mkdir ~/.cache/uv ~/go/pkg/mod ~/elsewhere")])
    assert Path("served").exists() == has_sockets
    assert [(Path.home() / name).exists() for name in (".cache/uv", "go/pkg/mod", "elsewhere")] == [True, True, False]


@pytest.mark.parametrize(
    ("kind", "refused"),
    [
        ("claude", ["perl -e 1", "true && perl -v"]),
        ("codex", ["perl -e 1", "rm -rf build"]),
        ("gptme", ["git add -A", "echo true | sh", "chmod 777 build"]),
    ],
)
def test_what_is_foreseen_as_refused_is_what_the_program_refuses(outcomes, kind, refused):
    at_home(".claude/settings.json", json.dumps({"permissions": {"deny": ["Bash(perl *)"]}}))
    at_home(".codex/rules/own.rules", 'prefix_rule(pattern=["perl"], decision="forbidden")\n')
    commands = ("mkdir build", *refused, "rm -r build")
    settings = call_for(kind, Path.home(), Path.cwd()).settings
    assert [each for each in commands if why_refused(settings, each, Path.cwd())] == refused
    seen = outcomes(kind, map(Run, commands), commands=commands)
    assert sorted(seen) == ["denied"] * len(refused) + ["ran"] * 2
