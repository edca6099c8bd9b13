"""Whether an agent can work as it is set up."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from grammar.errors import RefusedError
from grammar.execution.agent_settings import AgentSettings
from grammar.settings import FILE_NAME
from runner.agents import agent_of
from runner.agents.skills import missing_skills


def agent_lacks(settings: AgentSettings, top: Path, committed: bool = True) -> Iterator[RefusedError]:
    agent, program = agent_of(settings), program_of(settings)
    if program == "" and settings.kind:
        hint = "add `command: PROGRAM ARGUMENTS` beside `kind`, and commit it"
        yield RefusedError(f"the agent of kind `{settings.kind}` has no `command`", file=FILE_NAME, hint=hint)
    elif program == "":
        hint = "add `agent: claude` (or codex, gemini, gptme, opencode, manual), and commit it"
        yield RefusedError("no agent is set", file=FILE_NAME, hint=hint)
    elif program and not is_installed(program, top):
        remedy = f"install it with `{agent.install}`" if agent.install and not settings.command else "install it"
        hint = f"{remedy}, or change `agent` in {FILE_NAME}"
        yield RefusedError(f"the agent program `{program}` is not on the PATH", hint=hint)
    elif settings.procedure and settings.procedure.needs_trace and not agent.keeps_trace:
        yield RefusedError(
            f"a `{settings.kind or 'command'}` agent keeps no tool trace, so its procedure cannot be checked",
            hint="use another kind of agent, or keep only `unchanged` in the procedure",
        )
    yield from missing_skills(settings, top, committed)


def program_of(settings: AgentSettings) -> str | None:
    """The executable that must be installed: empty if none is set, and `None` if a person does the work."""
    usual = agent_of(settings).program
    return settings.command[0] if settings.command and usual is not None else usual


def is_installed(program: str, top: Path) -> bool:
    """A relative path is one of the project's, since the agent starts in a copy of it."""
    return shutil.which(top / program if "/" in program else program) is not None
