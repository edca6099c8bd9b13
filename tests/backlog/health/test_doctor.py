import json
import re
import shutil
import subprocess
from importlib.metadata import version
from pathlib import Path

import pytest

from backlog.health.programs import TESTED_VERSIONS
from tests.conftest import BIN, ROOT

VERSION = version("backlog-compiler")
PLUGIN = "backlogc@backlog-compiler"
UPDATE = f"claude plugin marketplace update backlog-compiler && claude plugin update {PLUGIN} --scope user"


@pytest.fixture
def programs(tmp_path_factory, monkeypatch):
    """The only folder on the PATH, so that no agent program of the user's is found."""
    folder = tmp_path_factory.mktemp("bin")
    for name in ("git", "sh"):
        (folder / name).symlink_to(shutil.which(name))
    monkeypatch.delenv("CLAUDE_CONFIG_DIR", raising=False)
    return folder


@pytest.fixture
def doctor(backlogc, programs):
    def run(*args, status, command="doctor", **env):
        env = {"PATH": str(programs), "HOME": str(Path.home())} | env
        report = json.loads(backlogc(command, *args, "--json", status=status, env=env).stdout)
        return report.get("error") or {check["name"]: check for check in report["checks"]}

    return run


@pytest.fixture
def project(git, programs):
    subprocess.run([ROOT / "examples/sprint/setup.sh", "."], check=True)
    (programs / "python3").symlink_to(BIN / "python3")

    def commit(name, text):
        Path(name).write_text(text)
        git("commit", "--quiet", "--all", "-m", "Change")

    return commit


def script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


def write_json(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value))


def install_plugin(cached, offered, source="directory", profile=None, **record):
    """The files that Claude Code 2.1.358 leaves. tests/plugin has the real program write them."""
    plugins, clone = (profile or Path.home() / ".claude") / "plugins", Path.home() / "my clone"
    record = {"scope": "user", "installPath": str(plugins / "cache"), "version": cached} | record
    write_json(plugins / "cache/.claude-plugin/plugin.json", {"version": cached})
    write_json(clone / "plugin/.claude-plugin/plugin.json", {"version": offered})
    write_json(plugins / "installed_plugins.json", {"version": 2, "plugins": {PLUGIN: [record]}})
    known = {"source": {"source": source}, "installLocation": str(clone)}
    write_json(plugins / "known_marketplaces.json", {"backlog-compiler": known})
    return clone


def test_an_empty_folder_needs_no_mending_and_stays_empty(doctor):
    statuses = {name: check["status"] for name, check in doctor(status=0).items()}
    assert statuses == {"git": "ok"} | dict.fromkeys(["config", "backlog", "repository", "agent", "plugin"], "note")
    assert list(Path().iterdir()) == []


def test_a_sound_project(project, doctor):
    install_plugin(VERSION, VERSION)
    assert {check["status"] for check in doctor(status=0).values()} == {"ok"}
    assert not Path(".backlogc").exists()


def test_a_missing_or_old_git(doctor, programs):
    (programs / "git").unlink()
    assert "install git" in doctor(status=1)["git"]["mend"]
    script(programs / "git", '[ "$1" = --version ] && echo git version 2.9.1')
    assert "2.9.1" in doctor(status=1)["git"]["message"]


@pytest.mark.parametrize(
    ("config", "name", "message"),
    [
        ("chekcs: [make]", "config", "backlogc.yaml:1"),
        ("backlog: gone.md", "backlog", "gone.md"),
        ("checks: [no-such-tool test]", "tools", "`no-such-tool`"),
        ("agent: {kind: command, command: [no-such-agent]}", "tools", "`no-such-agent`"),
    ],
)
def test_a_fault_in_the_config(project, doctor, config, name, message):
    project("backlogc.yaml", config)
    check = doctor(status=1)[name]
    assert check["status"] == "fault"
    assert message in check["message"]
    assert check["mend"]


def test_only_an_error_that_misleads_a_plan_is_a_fault(project, doctor):
    text = Path("backlog.md").read_text()
    project("backlog.md", text.replace("Total: 7", "Total: 9"))
    assert doctor(status=0)["backlog"]["mend"] == "backlogc lint --fix"
    project("backlog.md", text.replace("SL-003", "SL-001"))
    assert doctor(status=1)["backlog"]["status"] == "fault"


def test_the_command_for_uncommitted_work_commits_nothing_else(project, doctor, git, monkeypatch):
    Path("backlog.md").write_text(Path("backlog.md").read_text() + "\nA note.\n")
    Path("src").mkdir()
    monkeypatch.chdir("src")
    Path("staged.py").touch()
    git("add", "staged.py")
    subprocess.run(doctor(status=0)["repository"]["mend"], shell=True, check=True)
    assert doctor(status=0)["repository"]["status"] == "ok"
    assert git("status", "--porcelain") == "A  src/staged.py"


@pytest.mark.parametrize("kind", TESTED_VERSIONS)
def test_doctor_and_run_name_a_missing_agent_and_create_nothing(project, doctor, git, kind):
    project("backlogc.yaml", f"agent: {{kind: {kind}}}")
    check, refusal = doctor(status=1)["tools"], doctor("s1", command="run", status=1)
    assert check["message"] == refusal["message"] == f"the agent program `{kind}` is not on the PATH"
    assert re.search(rf"`\w+ install .*{kind}.*`", check["mend"])
    assert git("status", "--porcelain", "--ignored") == ""
    assert git("branch") == "* main"


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        ("echo '10.0.0 (Claude Code)'", "ok", "claude 10.0.0"),
        ("echo '2.1.9 (Claude Code)'", "note", "claude 2.1.9 is older"),
        ("echo 'no native binary' >&2; exit 1", "fault", "exited 1: no native binary"),
    ],
)
def test_an_agent_is_asked_for_its_version_and_nothing_else(project, doctor, programs, body, status, message):
    script(programs / "claude", f'echo "$@" >>"$HOME/calls"; {body}')
    project("backlogc.yaml", "agent: claude")
    check = doctor(status=int(status == "fault"))["agent"]
    assert check["status"] == status
    assert message in check["message"]
    assert (Path.home() / "calls").read_text() == "--version\n"


def test_the_versions_called_tested_are_those_that_the_tests_install():
    pinned = re.findall(r"(?m)^(CLAUDE|CODEX|GPTME|GEMINI|OPENCODE) := (.+)", (ROOT / "Makefile").read_text())
    assert {name.lower(): number for name, number in pinned} == TESTED_VERSIONS


def test_a_named_skill_must_be_installed(project, doctor, programs):
    script(programs / "claude", "echo 10.0.0")
    project("backlogc.yaml", "agent: claude\nstages: {review: {skills: [audit]}}")
    assert "the skill `audit`" in doctor(status=1)["tools"]["message"]
    (skill := Path.home() / ".claude/skills/audit").mkdir(parents=True)
    (skill / "SKILL.md").write_text("Look closely.")
    assert doctor(status=0)["skills"]["message"] == "audit"


@pytest.mark.parametrize("kind", ["command", "claude"])
def test_an_unknown_agent_program_is_never_started(project, doctor, programs, kind):
    script(programs / "my-agent", ": >started")
    project("backlogc.yaml", f"agent: {{kind: {kind}, command: [my-agent]}}")
    assert doctor(status=0)["agent"]["status"] == "ok"
    assert not Path("started").exists()


@pytest.mark.parametrize(
    ("cached", "offered", "source", "first_step"),
    [
        ("0.0.1", VERSION, "directory", "claude plugin marketplace update"),
        ("0.0.1", "0.0.1", "git", "claude plugin marketplace update"),
        ("0.0.1", "0.0.1", "directory", "git -C '{clone}' pull"),
        (VERSION, "99.0.0", "directory", " install '{clone}'"),
    ],
)
def test_a_stale_plugin_stops_doctor_and_run(project, doctor, cached, offered, source, first_step):
    clone = install_plugin(cached, offered, source)
    check = doctor(status=1)["plugin"]
    assert first_step.format(clone=clone) in check["mend"].split(" && ")[0]
    assert check["mend"].endswith(UPDATE)
    refusal = doctor("s1", command="run", status=1)
    assert (refusal["message"], refusal["hint"]) == (check["message"], check["mend"])
    assert not Path(".backlogc").exists()


def test_a_plugin_whose_files_are_gone(doctor):
    clone = install_plugin(VERSION, VERSION)
    shutil.rmtree(clone)
    assert "marketplace add" in doctor(status=1)["plugin"]["mend"]
    shutil.rmtree(Path.home() / ".claude/plugins/cache")
    assert doctor(status=1)["plugin"]["mend"].startswith("claude plugin uninstall")


def test_only_a_plugin_that_would_be_loaded_here_counts(doctor):
    install_plugin("0.0.1", VERSION, scope="project", projectPath=str(Path.home() / "another"))
    assert doctor(status=0)["plugin"]["status"] == "note"
    profile = Path.home() / "work"
    install_plugin("0.0.1", VERSION, profile=profile, scope="project", projectPath=str(Path.cwd()))
    assert doctor(status=1, CLAUDE_CONFIG_DIR=str(profile))["plugin"]["mend"].endswith("--scope project")


@pytest.mark.parametrize("text", ["{", "[1]", '{"plugins": {"backlogc@x": [{}]}}'])
def test_a_profile_in_an_unknown_form_is_no_fault(doctor, text):
    install_plugin(VERSION, VERSION)
    (Path.home() / ".claude/plugins/installed_plugins.json").write_text(text)
    assert "could not be read" in doctor(status=0)["plugin"]["message"]


def test_the_text_shows_each_fault_with_its_command(backlogc, programs):
    install_plugin("0.0.1", VERSION)
    shown = backlogc("doctor", status=1, env={"PATH": str(programs), "HOME": str(Path.home())}).stdout
    assert f"help: {UPDATE}\n" in shown
    assert shown.endswith("1 fault to mend.\n")
