"""Whether the programs and skills that a sprint will call are installed."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from grammar.agents import ROLES, AgentSettings
from grammar.errors import BacklogError, RefusedError
from grammar.settings import FILE_NAME, Settings
from runner.agents import agent_of
from runner.agents.skills import missing_skills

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
    agents = dict.fromkeys(settings.agent_for(role) for role in ROLES)
    lacks = [lack for agent in agents for lack in (*agent_lacks(agent, top), *_uncounted(agent, settings))]
    yield from {lack.message: lack for lack in lacks}.values()
    # Setup may install what comes after it, and a path may be what the sprint is to build.
    for command in settings.setup[:1] or settings.checks:
        word = re.match(r"[\w.+-]+(?=\s|$)", command)
        if word and word[0] not in _SHELL_WORDS and word[0] != "." and not shutil.which(word[0]):
            yield RefusedError(
                f"`{command}` needs `{word[0]}`, which is not on the PATH", hint=f"install it, or change {FILE_NAME}"
            )


def agent_lacks(settings: AgentSettings, top: Path, committed: bool = True) -> Iterator[BacklogError]:
    agent = agent_of(settings)
    program = agent.program(settings)
    if program == "":
        yield RefusedError(
            "no agent is set", file=FILE_NAME, hint="add `agent: claude` (or codex, gptme, manual), and commit it"
        )
    elif program and not shutil.which(top / program if "/" in program else program):
        remedy = f"install it with `{agent.install}`" if agent.install and not settings.command else "install it"
        yield RefusedError(
            f"the agent program `{program}` is not on the PATH", hint=f"{remedy}, or change `agent` in {FILE_NAME}"
        )
    elif settings.procedure and settings.procedure.needs_trace and not agent.keeps_trace:
        yield RefusedError(
            f"a `{settings.kind or 'command'}` agent keeps no tool trace, so its procedure cannot be checked",
            hint="use claude, codex or gptme, or keep only `unchanged` in the procedure",
        )
    yield from missing_skills(settings, top, committed)


def _uncounted(agent: AgentSettings, settings: Settings) -> Iterator[BacklogError]:
    if settings.budget.usd and agent.kind == "codex" and not agent.prices:
        yield RefusedError(
            "codex reports no money, so a budget in `usd` would never stop it",
            file=FILE_NAME,
            hint="give that agent `prices: {input: USD, output: USD}` for a million tokens, or set `budget.tokens`",
        )
