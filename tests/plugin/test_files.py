"""The plugin's files agree with the package and the manual."""

import json
import re
import shlex
import subprocess
import tomllib
from collections import Counter

import pytest
from ruamel.yaml import YAML
from typer.main import get_command

from backlog.cli import build_app
from backlog.health.profile import MARKETPLACE, PLUGIN
from tests.conftest import ROOT

SKILL = (ROOT / "plugin/skills/sprint/SKILL.md").read_text()
MANIFEST = json.loads((ROOT / "plugin/.claude-plugin/plugin.json").read_text())
CASES = [YAML().load(path) for path in (ROOT / "plugin/evals").glob("*/*/case.yaml")]


def test_the_plugin_has_the_version_of_the_package():
    assert MANIFEST["version"] == tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]


def test_doctor_looks_for_the_plugin_that_the_marketplace_lists():
    marketplace = json.loads((ROOT / ".claude-plugin/marketplace.json").read_text())
    [entry] = marketplace["plugins"]
    assert (marketplace["name"], entry["name"], MANIFEST["name"]) == (MARKETPLACE, PLUGIN, PLUGIN)
    assert entry["source"] == "./plugin"
    assert "version" not in entry


@pytest.mark.parametrize("line", re.findall(r"(?m)(?:^|\| `)backlogc ([^`\n]+)(?:$|` \|)", SKILL))
def test_each_command_of_the_skill_parses(line):
    words = shlex.split(line)
    command = get_command(build_app(words[0]))
    while hasattr(command, "commands"):
        command = command.commands[words.pop(0)]
    assert command.make_context("backlogc", words).args == []


def test_the_skill_is_not_allowed_to_decide_unasked():
    allowed = YAML().load(SKILL.split("---\n")[1])["allowed-tools"]
    assert re.findall(r"\((.*?) \*\)", allowed) == [
        f"backlogc {name}" for name in ("doctor", "run", "sprint list", "sprint show")
    ]


def test_the_skills_quoting_carries_a_reply_verbatim(backlogc):
    reply, command = re.search(r"```text\n(.*?)\n```.*?```sh\n(.*?)\n```", SKILL, re.DOTALL).groups()
    subprocess.run([ROOT / "examples/sprint/setup.sh", "."], check=True)
    stop = json.loads(backlogc("run", "s1", "--json", status=3).stdout)
    assert stop["waiting_for"] == "G1"
    assert "Gate 1" in stop["shown"]
    subprocess.run(command, shell=True, check=True)
    decision = json.loads(backlogc("sprint", "log", "--json").stdout)["records"][-1]["event"]
    assert decision["response"] == reply


def test_the_manual_gives_the_size_and_cost_of_the_trigger_corpus():
    tags = Counter(tag for case in CASES for tag in case["tags"])
    assert tags["start"] >= 7
    assert tags["near-miss"] >= 9
    manual = " ".join((ROOT / "docs/plugin.md").read_text().split())
    assert f"{tags['start']} prompts that should start the skill and {tags['near-miss']} near misses" in manual
    assert f"{3 * len(CASES)} sessions" in manual
    assert f"at most {3 * sum(case['execution']['max_turns'] for case in CASES)} model calls" in manual
