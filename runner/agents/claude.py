"""Claude Code, as `claude -p`."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from grammar.execution.agent_settings import AgentSettings
from grammar.execution.reports import Usage
from grammar.execution.traces import Kind, Outcome, Step, Trace
from runner.agents import failures
from runner.agents.claude_grants import grants, hooks
from runner.agents.claude_rules import bash_rules, home, restrictions
from runner.agents.protocol import Answer, Call, Failure, Invocation, folders_to_read
from runner.agents.provider_errors import ProviderError
from runner.agents.streams import JsonObject, events_in, json_object, last_of, last_words, of_type, part, parts, total

_READERS = ("Read", "Grep", "Glob")
_EDITORS = ("Edit", "Write", "NotebookEdit")
_KINDS: dict[str, Kind] = {
    "Bash": "command",
    "Skill": "read",
    **dict.fromkeys(_READERS, "read"),
    **dict.fromkeys(_EDITORS, "edit"),
}
_SUBJECTS = ("command", "file_path", "notebook_path", "pattern", "skill")
# Set for the commands of a Claude Code session. They would tie a dispatch to the session that started backlogc.
_OF_A_SESSION = (
    "CLAUDECODE",
    "CLAUDE_CODE_CHILD_",
    "CLAUDE_CODE_ENTRYPOINT",
    "CLAUDE_CODE_MESSAGING_",
    "CLAUDE_CODE_SESSION_",
    "CLAUDE_CODE_SSE_PORT",
    "CLAUDE_PID",
    "CLAUDE_PROJECT_DIR",
)


class ClaudeAgent:
    program = "claude"
    install = "npm install --global @anthropic-ai/claude-code"
    keeps_trace = True
    loads_skills = True
    needs_prices = False
    seconds_to_exit = 5.0

    def skill_files(self, name: str, project: Path) -> list[Path]:
        """A skill or a command of the user or the project; `plugin:name` is one of an installed plugin."""
        plugin, _, name = name.rpartition(":")
        roots = _plugin_folders(plugin) if plugin else [home(), project / ".claude"]
        return [root / file for root in roots for file in (f"skills/{name}/SKILL.md", f"commands/{name}.md")]

    def how_to_report(self, call: Call) -> str:
        return "Hand it in with the StructuredOutput tool"

    def refusal(self, settings: AgentSettings, command: str, project: Path) -> str | None:
        rule = next((rule for rule in restrictions(project) if rule.covers(command)), None)
        return f"the rule `Bash({rule.pattern})` of claude refuses it; change that in {rule.file}" if rule else None

    def invocation(self, call: Call, env: dict[str, str]) -> Invocation:
        settings = call.settings
        rules = [
            *bash_rules(call.commands if call.may_write else (), any_arguments=True),
            *bash_rules(settings.granted, any_arguments=False),
            *(f"Skill({name})" for name in settings.skills),
        ]
        tools = [*_READERS, *_EDITORS] if call.may_write else [*_READERS]
        if call.may_write or settings.granted:
            tools.append("Bash")
        if settings.skills:
            tools.append("Skill")
        readable = [f"Read(/{folder}/**)" for folder in folders_to_read(self, call)]
        grants_file = call.folder / "grants.json"
        command = [
            *(settings.command or [self.program]),
            *("--print", "--output-format", "stream-json", "--verbose", "--no-session-persistence"),
            *("--permission-mode", "acceptEdits" if call.may_write else "dontAsk", "--permission-prompts", "none"),
            *("--tools", ",".join(tools), "--strict-mcp-config"),
            *("--settings", json.dumps({"permissions": {"allow": [*rules, *readable]}, "hooks": hooks(grants_file)})),
            *("--json-schema", json.dumps(call.schema)),
            *(("--model", settings.model) if settings.model else ()),
        ]
        own_env = {name: value for name, value in env.items() if not name.startswith(_OF_A_SESSION)}
        return Invocation(command, own_env, {grants_file: grants(call)})

    def answer(self, call: Call) -> Answer:
        events = list(events_in(call.output))
        result = last_of(events, "result")
        output = None if result.get("is_error") else result.get("structured_output")
        report = None if output is None else json.dumps(output).encode()
        trace = Trace(steps=tuple(_steps(events, result)))
        said = last_of(_blocks(events, "assistant", "text"), "text").get("text")
        return Answer(
            report=report,
            usage=_usage(events, result),
            failure=None if report else _error(call, events) or failures.denial(trace),
            last_words=last_words(said, call.errors),
            trace=trace,
        )


def _plugin_folders(plugin: str) -> list[Path]:
    index = home() / "plugins" / "installed_plugins.json"
    installed = part(json_object(index.read_bytes()), "plugins") if index.is_file() else {}
    copies = [copy for name, each in installed.items() if name.partition("@")[0] == plugin for copy in parts(each)]
    return [Path(str(copy["installPath"])) for copy in copies if "installPath" in copy]


def _blocks(events: list[JsonObject], role: str, kind: str) -> list[JsonObject]:
    contents = (part(event, "message").get("content") for event in of_type(events, role))
    return of_type((block for content in contents for block in parts(content)), kind)


def _steps(events: list[JsonObject], result: JsonObject) -> Iterator[Step]:
    denials = [event for event in events if event.get("subtype") == "permission_denied"]
    denied = {each.get("tool_use_id") for each in (*denials, *parts(result.get("permission_denials")))}
    answered = {block.get("tool_use_id") for block in _blocks(events, "user", "tool_result")}
    offered = next((event.get("tools") for event in events if event.get("subtype") == "init"), None)
    for use in _blocks(events, "assistant", "tool_use"):
        tool, given = str(use.get("name")), part(use, "input")
        if tool != "StructuredOutput":
            is_denied = use.get("id") in denied or (isinstance(offered, list) and tool not in offered)
            outcome: Outcome = "denied" if is_denied else "ran" if use.get("id") in answered else "unfinished"
            subject = next((str(given[key]) for key in _SUBJECTS if key in given), "")
            yield Step(kind=_KINDS.get(tool, "other"), tool=tool, subject=subject, outcome=outcome)


def _usage(events: list[JsonObject], result: JsonObject) -> Usage:
    if "modelUsage" in result:
        models = parts(list(part(result, "modelUsage").values()))
        return Usage(
            input_tokens=total(models, "inputTokens"),
            output_tokens=total(models, "outputTokens"),
            cache_read_tokens=total(models, "cacheReadInputTokens"),
            cache_write_tokens=total(models, "cacheCreationInputTokens"),
            usd=result.get("total_cost_usd"),
        )
    # It was killed before its result. A message comes once for each of its blocks, with too few output tokens.
    messages = [part(event, "message") for event in of_type(events, "assistant")]
    usages = {message.get("id"): part(message, "usage") for message in messages}.values()
    if not usages:
        return Usage()
    return Usage(
        input_tokens=total(usages, "input_tokens"),
        cache_read_tokens=total(usages, "cache_read_input_tokens"),
        cache_write_tokens=total(usages, "cache_creation_input_tokens"),
    )


def _error(call: Call, events: list[JsonObject]) -> Failure | None:
    if not events:
        return failures.not_started("claude", call)
    result, code = last_of(events, "result"), last_of(events, "assistant").get("error")
    status = given if isinstance(given := result.get("api_error_status"), int) else None
    if result.get("is_error") and (code or status):
        error = ProviderError(str(result.get("result")), str(code), status, _renewal(events))
        return error.failure("claude", "claude auth login")
    if retry := _unanswered_retry(events):
        return failures.outage("claude", f"it was still trying again after {retry.get('error')}")
    if result.get("is_error"):
        return failures.stopped("claude", result.get("result") or result.get("errors") or result.get("subtype"))
    return None


def _unanswered_retry(events: list[JsonObject]) -> JsonObject | None:
    """Its own retries can outlast a deadline."""
    turns = [event for event in events if event.get("type") == "assistant" or event.get("subtype") == "api_retry"]
    return turns[-1] if turns and turns[-1].get("type") == "system" else None


def _renewal(events: list[JsonObject]) -> datetime | None:
    match part(last_of(events, "rate_limit_event"), "rate_limit_info"):
        case {"status": "rejected", "resetsAt": int(seconds)}:
            return datetime.fromtimestamp(seconds, UTC)
    return None
