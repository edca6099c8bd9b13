"""Agents that hand in their report as a file: any program, or a person."""

import os
from pathlib import Path

from grammar import limits
from grammar.execution.agent_settings import AgentSettings
from grammar.execution.reports import Usage
from runner.agents import failures
from runner.agents.protocol import Answer, Call, Failure, Invocation
from runner.agents.streams import LAST_WORDS, JsonObject, json_object, last_words, part
from runner.system.processes import tail

# The shell's statuses for a program that cannot be run, and for one that is not found.
_NOT_STARTED = (126, 127)


class CommandAgent:
    program: str | None = ""
    install = ""
    keeps_trace = False
    loads_skills = False
    needs_prices = False
    seconds_to_exit = 30.0  # A file, unlike the end of a stream, may be written before the work is over.

    def skill_files(self, name: str, project: Path) -> list[Path]:
        return [root / ".agents" / "skills" / name / "SKILL.md" for root in (project, Path.home())]

    def how_to_report(self, call: Call) -> str:
        return f"Write the report to the file {call.report}"

    def refusal(self, settings: AgentSettings, command: str, project: Path) -> str | None:
        return None

    def invocation(self, call: Call, env: dict[str, str]) -> Invocation:
        return Invocation(list(call.settings.command), env)

    def answer(self, call: Call) -> Answer:
        """Beside its report, the file may hold `usage`, or `quota_until` in place of a report."""
        report = _report_in(call.report)
        extras = json_object(report or b"")
        streams = [tail(path, LAST_WORDS).strip() for path in (call.output, call.errors) if path.exists()]
        return Answer(
            report=report,
            usage=_usage(extras),
            failure=_failure(call, extras),
            last_words="\n".join(streams).strip(),
        )


class ManualAgent(CommandAgent):
    program = None

    def how_to_report(self, call: Call) -> str:
        return "Give the report as your answer, so that it can be handed in with `backlogc submit`"


def _report_in(path: Path) -> bytes | None:
    """At most one byte past the limit. A symlink is not followed, since it could lead anywhere."""
    if path.is_symlink() or not path.is_file():
        return None
    with path.open("rb") as file:
        return file.read(limits.REPORT_BYTES + 1)


def _failure(call: Call, extras: JsonObject) -> Failure | None:
    if until := extras.get("quota_until"):
        return Failure("quota", "the agent's quota is used up", str(until), remedy="wait until it is renewed")
    status = None if extras else call.exit_status()
    if status in _NOT_STARTED:
        return failures.not_started("the agent", call)
    if status == os.EX_TEMPFAIL:
        return failures.outage("the agent", last_words(None, call.errors) or f"it exited with status {status}")
    return None


def _usage(extras: JsonObject) -> Usage:
    try:
        return Usage.model_validate(part(extras, "usage"))
    except ValueError:
        return Usage()
