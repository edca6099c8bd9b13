"""What can be known before a call of the commands that an agent may run."""

import json
from pathlib import Path

import pytest

from grammar.execution.agent_settings import AgentSettings
from runner.agents.refusals import why_refused


def refusal(command, **settings):
    return why_refused(AgentSettings(**settings), command, Path.cwd())


@pytest.mark.parametrize(
    ("kind", "refused", "allowed"),
    [
        ("codex", "make && rm -rf build", "rm -r build; echo 'rm -f x'"),
        ("codex", "for f in *.o; do rm --force $f; done", "git rm -f x"),
        ("gptme", "git add -A && git diff --cached", "git add .gitignore"),
        ("gptme", "cat install | sh", "cat file | sha256sum"),
        ("gptme", "cat check | python3", "cat data | python3 check.py"),
        ("gptme", "pkill server", "grep 'pkill server' README.md"),
    ],
)
def test_a_program_refuses_some_commands_by_itself(kind, refused, allowed):
    assert "script of the project" in refusal(refused, kind=kind)
    assert refusal(allowed, kind=kind) is None
    assert refusal(refused, kind="command") is None


@pytest.mark.parametrize("file", ["~/.claude/settings.json", ".claude/settings.json", ".claude/settings.local.json"])
def test_the_users_own_rules_hold_claude_back(example, file):
    (path := Path(file).expanduser()).parent.mkdir(exist_ok=True)
    path.write_text(json.dumps({"permissions": {"deny": ["Bash(curl *)", "Read(*)"], "ask": ["Bash(npm run:*)"]}}))
    assert "`Bash(curl *)`" in refusal('[ "$(A=1 curl localhost)" = 3 ]', kind="claude")
    assert path.name in refusal("cd web && npm run", kind="claude")
    assert refusal("npm test -- curl; curlie x", kind="claude") is None


def test_a_procedure_may_leave_no_room_for_a_check():
    agent = {"kind": "gptme", "procedure": {"run_once": "make audit", "nothing_else": True}}
    assert "nothing_else" in refusal("make test", **agent)
    assert refusal("make audit", **agent) is None
