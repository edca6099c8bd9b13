"""Codex, as `codex exec`.

Its stream leaves out what its sandbox refused, and the tokens of a turn that failed. Both are in the
session file that it keeps, so it is not run with `--ephemeral`.
"""

import json
import re
import shlex
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from glob import escape
from pathlib import Path

from grammar.execution.agent_settings import AgentSettings
from grammar.execution.reports import Usage
from grammar.execution.traces import Outcome, Step, Trace
from runner.agents import failures
from runner.agents.codex_sandbox import home, refusal, sandbox_options
from runner.agents.protocol import Answer, Call, Failure, Invocation
from runner.agents.provider_errors import ProviderError
from runner.agents.streams import JsonObject, events_in, json_object, last_of, last_words, of_type, part, parts, total
from runner.agents.strict_schema import strict

_STATUS = re.compile(r"\bstatus:? (\d{3})\b")
_RENEWAL = re.compile(r"try again at (?:(\w{3} \d+)\w\w, (\d{4}) )?(\d+:\d\d [AP]M)", re.IGNORECASE)


class CodexAgent:
    program = "codex"
    install = "npm install --global @openai/codex"
    keeps_trace = True
    loads_skills = False
    needs_prices = True
    seconds_to_exit = 5.0

    def skill_files(self, name: str, project: Path) -> list[Path]:
        roots = (project / ".agents", project / ".codex", Path.home() / ".agents", home())
        return [root / "skills" / name / "SKILL.md" for root in roots]

    def how_to_report(self, call: Call) -> str:
        return "Give it as your final message, with null for each key that you would leave out"

    def refusal(self, settings: AgentSettings, command: str, project: Path) -> str | None:
        return refusal(settings.command or [self.program], command, project)

    def invocation(self, call: Call, env: dict[str, str]) -> Invocation:
        schema = call.folder / "schema.json"
        command = [
            *(call.settings.command or [self.program]),
            *("exec", "--json", "--skip-git-repo-check", "--output-schema", str(schema)),
            *sandbox_options(call, env),
            *("--config", "approval_policy=never"),
            # Without a network it would try again until the deadline, and the sprint could not pause.
            *("--config", "features.unbounded_connection_retries=false"),
            *(("--model", call.settings.model) if call.settings.model else ()),
            "-",
        ]
        return Invocation(command, env, {schema: json.dumps(strict(call.schema))})

    def answer(self, call: Call) -> Answer:
        events = list(events_in(call.output))
        session = _session(events)
        ending = last_of(events, "turn.completed", "turn.failed")
        versions = [part(event, "item") for event in of_type(events, "item.started", "item.completed")]
        items = {item.get("id"): item for item in versions}.values()
        said = str(last_of(items, "agent_message").get("text", ""))
        is_report = ending.get("type") == "turn.completed" and json_object(said)
        steps = list(filter(None, map(_step, items)))
        trace = Trace(steps=(*steps, *_refused(session, steps)))
        failure = None if is_report else _error(call, events, session) or failures.denial(trace)
        return Answer(
            report=said.encode() if is_report else None,
            usage=_usage(ending, session),
            failure=_sandbox_failure(items) or failure,
            last_words=last_words(said, call.errors),
            trace=trace,
        )


def _session(events: list[JsonObject]) -> list[JsonObject]:
    threads = [escape(str(event.get("thread_id"))) for event in of_type(events, "thread.started")]
    files = [file for thread in threads for file in home().glob(f"sessions/*/*/*/rollout-*-{thread}.jsonl")]
    return [part(record, "payload") for file in files for record in events_in(file)]


def _step(item: JsonObject) -> Step | None:
    outcomes: dict[object, Outcome] = {"in_progress": "unfinished", "declined": "denied"}
    tool, outcome = str(item.get("type")), outcomes.get(item.get("status"), "ran")
    match tool:
        case "command_execution":
            return Step(kind="command", tool=tool, subject=_unwrapped(str(item.get("command"))), outcome=outcome)
        case "file_change":
            paths = ", ".join(str(change.get("path")) for change in parts(item.get("changes")))
            return Step(kind="edit", tool=tool, subject=paths, outcome=outcome)
        case "mcp_tool_call" | "collab_tool_call" | "web_search":
            return Step(kind="other", tool=tool, subject=str(item.get("tool", item.get("query"))), outcome=outcome)
    return None


def _unwrapped(command: str) -> str:
    """The command as the model gave it, without the shell that Codex puts around it."""
    with suppress(ValueError):
        match shlex.split(command):
            case [shell, "-c" | "-lc", inner] if shell.endswith("sh"):
                return inner
    return command


def _refused(session: list[JsonObject], shown: list[Step]) -> Iterator[Step]:
    """The model's calls that never became an item."""
    completed = {part(record, "item").get("id") for record in of_type(session, "item_completed")}
    running = {step.subject for step in shown if step.outcome == "unfinished"}
    for call in of_type(session, "function_call", "custom_tool_call"):
        command = json_object(str(call.get("arguments"))).get("cmd")
        if call.get("call_id") in completed or command in running:
            continue
        if command:
            yield Step(kind="command", tool="command_execution", subject=str(command), outcome="denied")
        elif call.get("name") == "apply_patch":
            yield Step(kind="edit", tool="file_change", subject="", outcome="denied")


def _usage(ending: JsonObject, session: list[JsonObject]) -> Usage:
    running_totals = [part(record, "info", "total_token_usage") for record in of_type(session, "token_count")]
    if not (known := [each for each in (*running_totals, part(ending, "usage")) if each]):
        return Usage()
    final = known[-1:]
    read, written = total(final, "cached_input_tokens"), total(final, "cache_write_input_tokens")
    # Codex counts cached tokens among the input; the ledger keeps them apart.
    return Usage(
        input_tokens=max(total(final, "input_tokens") - read - written, 0),
        output_tokens=total(final, "output_tokens"),
        cache_read_tokens=read,
        cache_write_tokens=written,
    )


def _error(call: Call, events: list[JsonObject], session: list[JsonObject]) -> Failure | None:
    if not events:
        return failures.not_started("codex", call)
    # Its own retries can outlast a deadline. The stream then ends in an error, and the turn never does.
    last = last_of(events, "turn.completed", "turn.failed", "error", "item.started", "item.completed")
    if last.get("type") == "error" and (message := str(last.get("message"))).startswith("Reconnecting"):
        return failures.outage("codex", message)
    if not (failed := last_of(events, "turn.failed")):
        return None
    message = str(part(failed, "error").get("message"))
    code = part(last_of(session, "task_complete"), "error").get("codex_error_info")
    status = int(found[1]) if (found := _STATUS.search(message)) else None
    renewal = _renewal(message, datetime.fromtimestamp(call.output.stat().st_mtime))
    return ProviderError(message, str(code), status, renewal).failure("codex", "codex login")


def _sandbox_failure(items: Iterable[JsonObject]) -> Failure | None:
    """Codex goes on without its sandbox, and even reports, though it could neither read nor run anything."""
    outputs = [str(command.get("aggregated_output")) for command in of_type(items, "command_execution")]
    if outputs and all(output.startswith("bwrap: ") for output in outputs):
        return failures.broken_sandbox("codex", outputs[-1])
    return None


def _renewal(message: str, said_at: datetime) -> datetime | None:
    """Codex gives local time, cut to the minute, and no date for today."""
    if found := _RENEWAL.search(message):
        day = f"{found[1]} {found[2]}" if found[1] else f"{said_at:%b %d %Y}"
        with suppress(ValueError):
            return datetime.strptime(f"{day} {found[3]}", "%b %d %Y %I:%M %p") + timedelta(minutes=1)
    return None
