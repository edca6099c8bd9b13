"""Whether the programs that a sprint will call are installed."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from grammar.agents import ROLES
from grammar.errors import BacklogError, RefusedError
from grammar.settings import FILE_NAME, Settings
from runner.agents import agent_of

_SHELL_WORDS = {
    "cd",
    "export",
    "set",
    "exit",
    "exec",
    "if",
    "for",
    "while",
    "case",
    "source",
    "eval",
    "command",
    "umask",
    "trap",
    "unset",
    "ulimit",
}


def missing_tools(settings: Settings, top: Path) -> Iterator[BacklogError]:
    agents = [settings.agent_for(role) for role in ROLES]
    for program in dict.fromkeys(agent_of(agent).program(agent) for agent in agents):
        if program == "":
            yield RefusedError(
                "no agent is set",
                file=FILE_NAME,
                hint="add `agent: {kind: command, command: [PROGRAM]}`, and commit it",
            )
        elif program and not shutil.which(top / program if "/" in program else program):
            yield RefusedError(
                f"the agent program `{program}` is not on the PATH",
                hint=f"install it, or change `agent` in {FILE_NAME}",
            )
    # Setup may install what comes after it, and a path may be what the sprint is to build.
    for command in settings.setup[:1] or settings.checks:
        word = re.match(r"[\w.+-]+(?=\s|$)", command)
        if word and word[0] not in _SHELL_WORDS and word[0] != "." and not shutil.which(word[0]):
            yield RefusedError(
                f"`{command}` needs `{word[0]}`, which is not on the PATH", hint=f"install it, or change {FILE_NAME}"
            )
