"""The programs that do a stage's work, behind one Protocol."""

from grammar.execution.agent_settings import AgentSettings
from runner.agents.acp.adapter import AcpAgent
from runner.agents.acp.gemini import GeminiAgent
from runner.agents.acp.opencode import OpencodeAgent
from runner.agents.claude import ClaudeAgent
from runner.agents.codex import CodexAgent
from runner.agents.command import CommandAgent, ManualAgent
from runner.agents.gptme import GptmeAgent
from runner.agents.protocol import Agent

_AGENTS: dict[str, Agent] = {
    "claude": ClaudeAgent(),
    "codex": CodexAgent(),
    "gptme": GptmeAgent(),
    "gemini": GeminiAgent(),
    "opencode": OpencodeAgent(),
    "acp": AcpAgent(),
    "command": CommandAgent(),
    "manual": ManualAgent(),
}


def agent_of(settings: AgentSettings) -> Agent:
    return _AGENTS[settings.kind or "command"]
