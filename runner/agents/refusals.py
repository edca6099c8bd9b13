"""Whether an agent may run a command, as far as can be known without calling it."""

from pathlib import Path

from grammar.execution.agent_settings import AgentSettings
from grammar.settings import FILE_NAME
from runner.agents import agent_of


def why_refused(settings: AgentSettings, command: str, project: Path) -> str | None:
    """Why EXECUTE could not run this check or command of its contract, and what to do about it."""
    procedure = settings.procedure
    if procedure and procedure.nothing_else and command.strip() != procedure.run_once:
        return f"the stage's procedure allows no other command; drop `nothing_else` in {FILE_NAME}"
    return agent_of(settings).refusal(settings, command, project)
