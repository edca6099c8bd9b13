"""The hooks that grant Claude Code what its permission rules cannot.

No rule matches a loop, a substitution or a quoted assignment, and none opens a protected path such as `.npmrc`.
"""

import json
import shlex
import sys
from pathlib import Path

from runner.agents.claude_rules import restrictions
from runner.agents.protocol import Call
from runner.agents.streams import JsonObject
from runner.system.globs import compiled

_HOOK_FILE = Path(__file__).with_name("claude_hook.py")
# With these it could change the repository itself, or its own permissions.
_NEVER_GRANTED = ("**/.git", "**/.git/", "**/.claude/settings*.json")


def hooks(grants_file: Path) -> JsonObject:
    """A grant before a tool's use yields to the user's `deny` and `ask` rules, but opens no protected path."""
    hook = {"type": "command", "command": shlex.join([sys.executable, "-IS", str(_HOOK_FILE), str(grants_file)])}
    return {
        "PreToolUse": [{"matcher": "Bash", "hooks": [hook]}],
        "PermissionRequest": [{"matcher": "Edit|Write", "hooks": [hook]}],
    }


def grants(call: Call) -> str:
    commands = [*(call.commands if call.may_write else ()), *call.settings.granted]
    paths = call.paths if call.may_write else ()
    withheld = [*_NEVER_GRANTED, *_asked_about(call.worktree)] if paths else []
    granted = {
        "commands": [command.strip() for command in commands],
        "top": str(call.worktree.resolve()),
        "paths": [compiled(glob).pattern for glob in paths],
        "withheld": [compiled(glob).pattern for glob in withheld],
    }
    return json.dumps(granted)


def _asked_about(project: Path) -> list[str]:
    """A hook's answer to a request overrules the user's `ask` rules. So they are kept here, and read widely."""
    patterns = [rule.pattern for rule in restrictions(project) if rule.tool in ("Edit", "Write")]
    in_project = [each.removeprefix("./").strip("/") for each in patterns if not each.startswith("~")]
    return [f"**/{pattern}{below}" for pattern in in_project for below in ("", "/")]
