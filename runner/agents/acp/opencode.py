"""opencode, as `opencode acp`.

Over the protocol it gives the tokens of its last request only, and an error without its status. Both are in
the database that it keeps of its sessions.
"""

import json
import os
import re
import sqlite3
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path

from grammar.execution.reports import Usage
from runner.agents.acp.adapter import AcpAgent
from runner.agents.acp.transcript import Transcript
from runner.agents.protocol import Call
from runner.agents.provider_errors import ProviderError
from runner.agents.streams import JsonObject, json_object, part, total, total_cost
from runner.system.processes import tail

_CONFIG = {
    "experimental": {"continue_loop_on_deny": True},  # Or the first denial would end the turn.
    "agent": {"title": {"disable": True}},  # Or it would pay a model for a title, and report that nowhere.
}
_FAILED_REQUEST = re.compile(r'timestamp=([\d-]+T[\d:.]+Z) .*message="stream error".* error\.error=(.*)')


class OpencodeAgent(AcpAgent):
    program = "opencode"
    install = "npm install --global opencode-ai"
    login = "opencode auth login"
    skill_roots = (".opencode", ".agents", ".claude", "~/.config/opencode", "~/.agents", "~/.claude")
    failed_command = "denied"

    def arguments(self, call: Call) -> list[str]:
        return ["acp", "--print-logs", "--log-level", "ERROR"]

    def variables(self, call: Call, env: dict[str, str]) -> dict[str, str]:
        """Unless told to, it asks for nothing. A stage that may write is left to the user's own rules."""
        asks = {} if call.may_write else {"edit": "ask", "bash": "ask", "webfetch": "ask"}
        # What a subagent does would be in no trace.
        wanted = {"OPENCODE_CONFIG_CONTENT": _CONFIG, "OPENCODE_PERMISSION": {"task": "deny", **asks}}
        return {name: _added(ours, env.get(name) or "{}") for name, ours in wanted.items()}

    def usage(self, heard: Transcript) -> Usage:
        replies = [reply for reply in _replies(heard.session) if total([part(reply, "tokens")], "total")]
        if not replies:
            return super().usage(heard)
        tokens, cache = [part(each, "tokens") for each in replies], [part(each, "tokens", "cache") for each in replies]
        return Usage(
            input_tokens=total(tokens, "input"),
            output_tokens=total(tokens, "output") + total(tokens, "reasoning"),
            cache_read_tokens=total(cache, "read"),
            cache_write_tokens=total(cache, "write"),
            usd=total_cost(replies),
        )

    def provider_error(self, call: Call, heard: Transcript) -> ProviderError | None:
        if not heard.error:
            return None if heard.ending else _still_retried(call)
        errors = [part(reply, "error", "data") for reply in _replies(heard.session)]
        match errors[-1:]:
            case [{"statusCode": int(status), "message": str(message)} as error]:
                return ProviderError(message, str(error.get("responseBody")), status)
            case [{"isRetryable": True, "message": str(message)}]:
                return ProviderError(message, "connection_failed")
        return super().provider_error(call, heard)


def _added(ours: object, users: str) -> str:
    """The user's text stays as it is if it is not plain JSON."""
    try:
        return json.dumps(_merged(json.loads(users), ours))
    except ValueError:
        return users


def _merged(under: object, over: object) -> object:
    if isinstance(under, dict) and isinstance(over, dict):
        return under | {key: _merged(under.get(key), value) for key, value in over.items()}
    return over


def _replies(session: str) -> list[JsonObject]:
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share") / "opencode"
    file = data / os.environ.get("OPENCODE_DB", "opencode.db")
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"{file.absolute().as_uri()}?mode=ro", uri=True)) as database:
        rows = database.execute("select data from message where session_id = ? order by time_created", [session])
        return [json_object(text) for (text,) in rows]
    return []


def _still_retried(call: Call) -> ProviderError | None:
    """It waits as long as a provider asks, which can outlast a deadline, and tells only its log."""
    failed = _FAILED_REQUEST.findall(tail(call.errors)) if call.errors.exists() else []
    if failed and datetime.fromisoformat(failed[-1][0]).timestamp() > call.output.stat().st_mtime - 1:
        return ProviderError(f"it was still trying again after {failed[-1][1]}", "server_error")
    return None
