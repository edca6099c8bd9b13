"""Claude Code's permission rules: those that let it run given commands, and the user's own that hold it back."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from runner.agents.shell_words import simple_commands, without_assignments
from runner.agents.streams import json_object, part
from runner.system.git import Git

_PLAIN_WORD = re.compile(r"[\w./=:@+-]+")
_RULE = re.compile(r"(\w+)(?:\((.*)\))?", re.DOTALL)
_MANAGED = (Path("/etc/claude-code"), Path("/Library/Application Support/ClaudeCode"))


class Restriction(NamedTuple):
    """A rule under `deny` or `ask`. With nobody there to ask, both refuse."""

    tool: str
    pattern: str
    file: Path

    def covers(self, command: str) -> bool:
        """`make *` and `make:*` also cover a bare `make`."""
        stem, open_ends = re.subn(r"[ :]\*$", "", self.pattern)
        expression = ".*".join(map(re.escape, stem.split("*"))) + "(?: .*)?" * open_ends
        lines = (" ".join(without_assignments(words)) for words in simple_commands(command))
        return self.tool == "Bash" and any(re.fullmatch(expression, line, re.DOTALL) for line in lines)


def home() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")


def bash_rules(commands: Iterable[str], any_arguments: bool) -> list[str]:
    """Claude Code judges each part of a compound command by itself, so each gets a rule."""
    rules = []
    for words in (words for command in commands for words in simple_commands(command)):
        plain = list(takewhile(_PLAIN_WORD.fullmatch, words))
        if called := without_assignments(plain):
            up_to_program = plain[: len(plain) - len(called) + 1]
            rules.append(f"Bash({' '.join(up_to_program if any_arguments else plain)} *)")
    return list(dict.fromkeys(rules))


def restrictions(project: Path) -> Iterator[Restriction]:
    for file in filter(Path.is_file, _settings_files(project)):
        permissions = part(json_object(file.read_bytes()), "permissions")
        lists = (rules for key in ("deny", "ask") if isinstance(rules := permissions.get(key), list))
        for found in filter(None, (_RULE.fullmatch(str(rule)) for rules in lists for rule in rules)):
            yield Restriction(found[1], found[2] or "*", file)


def _settings_files(project: Path) -> list[Path]:
    """A worktree shares the local settings of the main checkout."""
    return [
        *(folder / "managed-settings.json" for folder in _MANAGED),
        Git(project).main_top / ".claude" / "settings.local.json",
        project / ".claude" / "settings.json",
        home() / "settings.json",
    ]
