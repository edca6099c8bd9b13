"""Gemini CLI, as `gemini --acp`."""

import os
from glob import escape
from pathlib import Path

from grammar.execution.agent_settings import AgentSettings
from grammar.execution.reports import Usage
from runner.agents.acp.adapter import AcpAgent
from runner.agents.acp.transcript import Transcript
from runner.agents.protocol import Call, folders_to_read
from runner.agents.streams import JsonObject, events_in, part, total

_COUNTS = {"input": "inputTokens", "output": "outputTokens", "cached": "cachedReadTokens", "thoughts": "thoughtTokens"}


class GeminiAgent(AcpAgent):
    program = "gemini"
    install = "npm install --global @google/gemini-cli"
    needs_prices = True
    login = "gemini"
    skill_roots = (".agents", ".gemini", "~/.agents", "~/.gemini")
    failed_command = "denied"

    def arguments(self, call: Call) -> list[str]:
        readable = [word for folder in folders_to_read(self, call) for word in ("--include-directories", str(folder))]
        model = ["--model", call.settings.model] if call.settings.model else []
        return ["--acp", "--approval-mode", "default", *readable, *model]

    def variables(self, call: Call, env: dict[str, str]) -> dict[str, str]:
        """Each worktree is new to it, and in a folder that it does not trust it ignores the project's settings."""
        return {"GEMINI_CLI_TRUST_WORKSPACE": env.get("GEMINI_CLI_TRUST_WORKSPACE", "true")}

    def model_to_select(self, settings: AgentSettings) -> None:
        return None

    def usage(self, heard: Transcript) -> Usage:
        """It sums its requests only for a turn that ends well. Those of any other are in its session file."""
        summed = part(heard.ending, "usage")
        counts = [{ours: summed.get(key) for ours, key in _COUNTS.items()}] if summed else _logged(heard.session)
        if not counts:
            return Usage()
        return Usage(
            input_tokens=max(total(counts, "input") - total(counts, "cached"), 0),
            output_tokens=total(counts, "output") + total(counts, "thoughts"),
            cache_read_tokens=total(counts, "cached"),
            cache_write_tokens=0,
        )


def _logged(session: str) -> list[JsonObject]:
    """A reply is logged again with each change."""
    home = Path(os.environ.get("GEMINI_CLI_HOME") or Path.home())
    files = home.glob(f".gemini/tmp/*/chats/session-*-{escape(session[:8])}.jsonl")
    replies = {record.get("id"): part(record, "tokens") for file in files for record in events_in(file)}
    return list(filter(None, replies.values()))
