"""The plugin in the real Claude Code, with an empty profile and the mock model."""

import json
import os
import shutil
import subprocess
from importlib.metadata import version
from pathlib import Path

import pytest

from tests.conftest import ROOT
from tests.runner.agents.mock_model import Run, Say, UseSkill, UseTool, Write
from tests.runner.agents.programs import playing

pytestmark = [pytest.mark.agents, pytest.mark.usefixtures("model")]

# Read now, since the `model` fixture empties the environment.
CLAUDE = Path(os.environ.get("AGENT_PROGRAMS", ""), "claude")
VERSION = version("backlog-compiler")
PLUGIN = "backlogc@backlog-compiler"


def claude(*args, status=0, prompt=""):
    done = subprocess.run([CLAUDE, *args], input=prompt, capture_output=True, text=True, timeout=600)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def state_version(plugin, number):
    manifest = plugin / ".claude-plugin/plugin.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"version": number}))


def install(clone):
    claude("plugin", "marketplace", "add", clone)
    claude("plugin", "install", PLUGIN)


@pytest.fixture
def clone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone")
    for name in ("plugin", ".claude-plugin"):
        shutil.copytree(ROOT / name, folder / name)
    return folder


@pytest.fixture
def plugin_check(backlogc):
    return lambda status: json.loads(backlogc("doctor", "--json", status=status).stdout)["checks"][-1]


def test_it_validates_and_installs_into_an_empty_profile(clone, plugin_check):
    for folder in (clone, clone / "plugin"):
        claude("plugin", "validate", "--strict", folder)
    assert plugin_check(0)["status"] == "note"
    install(clone)
    [listed] = [each for each in json.loads(claude("plugin", "list", "--json")) if each["id"] == PLUGIN]
    assert (listed["version"], listed["enabled"]) == (VERSION, True)
    assert plugin_check(0)["status"] == "ok"


def test_doctor_catches_a_stale_copy_and_its_command_mends_it(clone, plugin_check, model):
    state_version(clone / "plugin", "0.0.1")
    install(clone)
    state_version(clone / "plugin", VERSION)
    check = plugin_check(1)
    assert "is 0.0.1" in check["message"]
    subprocess.run(check["mend"], shell=True, check=True)
    assert plugin_check(0)["status"] == "ok"
    assert model.requests == []


def test_doctor_catches_a_damaged_copy_and_its_command_mends_it(clone, plugin_check):
    install(clone)
    state_version(Path.home() / ".claude/plugins/cache/backlog-compiler/backlogc" / VERSION, "0.0.1")
    subprocess.run(plugin_check(1)["mend"], shell=True, check=True)
    assert plugin_check(0)["status"] == "ok"


def test_the_hook_tells_the_model_of_a_drifted_backlog_only(clone, model):
    install(clone)
    drifted = (ROOT / "examples/sprint/backlog.md").read_text().replace("Total: 7", "Total: 9")
    model.next_step = playing(Write("notes.md", drifted), Write("backlog.md", drifted), Say("Done."))
    claude("-p", "--permission-mode", "acceptEdits", prompt="Write both files.")
    assert Path("notes.md").read_text() == drifted
    assert ["error[wrong-total]" in json.dumps(request) for request in model.requests] == [False, False, True]


def test_the_model_adds_a_story_through_the_server_and_is_refused_a_removal(clone, model):
    install(clone)
    shutil.copy(ROOT / "examples/sprint/backlog.md", ".")
    tool = "mcp__plugin_backlogc_backlog__apply_patch"
    ops = [{"op": "add_story", "epic": "E2", "title": "Read a file", "points": 1}, {"op": "remove", "story": "SL-003"}]
    model.next_step = playing(*(UseTool(tool, {"ops": [op]}) for op in ops), Say("Done."))
    claude("-p", "--allowedTools", tool, prompt="Add one, and remove one.")
    text = Path("backlog.md").read_text()
    assert ["| SL-004 | Read a file |" in text, "Total: 8 pts" in text, "| SL-003 |" in text] == [True] * 3
    assert "does not allow remove" in json.dumps(model.requests[-1]["messages"])


def test_the_skill_may_run_a_sprint_but_not_pass_a_gate_unasked(clone, model, backlogc):
    install(clone)
    subprocess.run([ROOT / "examples/sprint/setup.sh", "."], check=True)
    approval = "backlogc gate G1 approve --sprint s1 --response='Yes'"
    model.next_step = playing(Run("backlogc run s1 --json"), Run(approval), Say("Done."))
    options = ("--permission-mode", "default", "--output-format", "json")
    result = json.loads(claude("-p", *options, prompt="/backlogc:sprint s1"))
    assert "The user decides" in json.dumps(model.requests[0])
    assert "Gate 1 of sprint s1" in json.dumps(model.requests[1])
    assert [denial["tool_input"]["command"] for denial in result["permission_denials"]] == [approval]
    assert json.loads(backlogc("sprint", "show", "--json").stdout)["waiting_for"] == "G1"


@pytest.mark.parametrize(("starts", "passing"), [(True, "start"), (False, "near-miss")])
def test_the_graders_tell_a_start_from_a_near_miss(clone, model, starts, passing):
    """This tests the wiring. What the mock does says nothing of what a model would."""

    def step(request):
        is_first_turn = all(message["role"] != "assistant" for message in request["messages"])
        return UseSkill("backlogc:sprint") if starts and is_first_turn else Say("Done.")

    model.next_step = step
    options = ("--ablation", "none", "--no-publish", "--trust-plugin", "--runs", "1", "--json", "result.json")
    claude("plugin", "eval", clone / "plugin", *options, status=1)
    scores = {
        case["name"]: case["aggregates"]["score"] for case in json.loads(Path("result.json").read_text())["cases"]
    }
    folders = [path.parent for path in (ROOT / "plugin/evals").glob("*/*/case.yaml")]
    assert scores == {f"{each.parent.name}-{each.name}": each.parent.name == passing for each in folders}
    assert len(model.requests) == len(folders) * (1 + starts)
