"""The programs that do a stage's work, behind one Protocol."""

from grammar.agents import AgentSettings
from runner.agents.command import CommandAgent, ManualAgent
from runner.agents.protocol import Agent

_AGENTS: dict[str, Agent] = {"command": CommandAgent(), "manual": ManualAgent()}


def agent_of(settings: AgentSettings) -> Agent:
    return _AGENTS[settings.kind or "command"]
