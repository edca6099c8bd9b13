import json
import shutil
from pathlib import Path

import pytest

from grammar.settings import Settings
from runner.sprint.stages.required_programs import missing_programs


def lacks(**settings):
    return [f"{each.message}; {each.hint}" for each in missing_programs(Settings(**settings), Path.cwd())]


def write(path, text="A skill."):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


@pytest.mark.parametrize(
    ("kind", "install"),
    [
        ("claude", "npm install --global @anthropic-ai/claude-code"),
        ("codex", "npm install --global @openai/codex"),
        ("gptme", "pipx install gptme"),
        ("gemini", "npm install --global @google/gemini-cli"),
        ("opencode", "npm install --global opencode-ai"),
    ],
)
def test_a_missing_program_is_named_before_anything_is_created(example, git, monkeypatch, kind, install):
    example.commit({"backlogc.yaml": f"agent: {{kind: {kind}}}\n"})
    (example.notes / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(example.notes))
    shown = example("run", "s1", status=1)
    assert f"`{kind}` is not on the PATH" in shown
    assert install in shown
    assert not Path(".backlogc").exists()
    assert git("branch", "--format=%(refname:short)") == "main"


def test_an_agent_of_no_known_program_needs_a_command():
    assert lacks(agent="acp")[0].startswith("the agent of kind `acp` has no `command`; add `command: ")


def test_a_skill_of_the_project_must_exist_and_be_committed(example):
    example.configure(stages={"review": {"kind": "claude", "command": "true", "skills": "audit"}})
    assert "`audit` is not installed for claude" in example("run", "s1", status=1)
    write(".claude/skills/audit/SKILL.md")
    assert "git add .claude/skills/audit/SKILL.md" in example("run", "s1", status=1)
    assert not Path(".backlogc").exists()
    example.commit({".claude/skills/audit/SKILL.md": "A skill."})
    assert lacks(agent={"kind": "claude", "command": "true", "skills": "audit"}) == []


def test_claude_finds_the_users_commands_and_the_skills_of_plugins(monkeypatch, tmp_path_factory):
    config = tmp_path_factory.mktemp("claude")
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(config))
    agent = {"kind": "claude", "command": "true", "skills": ["tidy", "kit:audit"]}
    assert len(lacks(agent=agent)) == 2
    write(config / "commands/tidy.md")
    write(config / "cache/skills/audit/SKILL.md")
    index = {"plugins": {"kit@market": [{"installPath": str(config / "cache")}]}}
    write(config / "plugins/installed_plugins.json", json.dumps(index))
    assert lacks(agent=agent) == []


def test_a_budget_on_the_command_line_is_refused_too_when_starting_and_when_resuming(example):
    example.configure(stages={"review": {"kind": "codex", "command": "true"}})
    assert "--budget-tokens" in example("run", "s1", "--budget", "5", status=1)
    assert not Path(".backlogc").exists()
    example.to("G1", "--budget-tokens", "1000")
    journal = example.journal.read_bytes()
    assert "would never stop it" in example("run", "s1", "--budget", "5", status=1)
    assert example.journal.read_bytes() == journal


def test_a_budget_that_could_never_be_reached_is_refused():
    agent = {"kind": "codex", "command": "true"}
    assert "would never stop it" in lacks(agent=agent, budget={"usd": 5})[0]
    assert lacks(agent=agent | {"prices": {"input": 1, "output": 8}}, budget={"usd": 5}) == []
