"""Agents that hand in their report as a file: any program, or a person."""

import json
from contextlib import suppress
from pathlib import Path

from grammar import limits
from grammar.agents import AgentSettings
from grammar.reports import Usage
from runner.agents.prices import priced
from runner.agents.protocol import Answer, Call, Failure, Invocation
from runner.agents.streams import LAST_WORDS
from runner.processes import tail


class CommandAgent:
    install = ""
    keeps_trace = False
    loads_skills = False

    def program(self, settings: AgentSettings) -> str | None:
        return settings.command[0] if settings.command else ""

    def skill_files(self, name: str, project: Path) -> list[Path]:
        return [root / ".agents" / "skills" / name / "SKILL.md" for root in (project, Path.home())]

    def how_to_report(self, call: Call) -> str:
        return f"Write the report to the file {call.report}"

    def invocation(self, call: Call, env: dict[str, str]) -> Invocation:
        return Invocation(list(call.settings.command), env)

    def answer(self, call: Call) -> Answer:
        """Beside its report, the file may hold `usage`, or `quota_until` in place of a report."""
        report = report_file(call)
        said = "\n".join(tail(path, LAST_WORDS).strip() for path in (call.output, call.errors) if path.exists()).strip()
        with suppress(ValueError, TypeError, AttributeError, RecursionError):
            extras = json.loads(report or b"")
            until = extras.get("quota_until")
            failure = Failure("quota", "the agent's quota is used up", str(until)) if until else None
            usage = Usage.model_validate(extras.get("usage") or {})
            return Answer(report, priced(usage, call.settings.prices), failure, said)
        return Answer(report, last_words=said)


class ManualAgent(CommandAgent):
    def program(self, settings: AgentSettings) -> str | None:
        return None

    def how_to_report(self, call: Call) -> str:
        return "Give the report as your answer, so that it can be handed in with `backlogc submit`"


def report_file(call: Call) -> bytes | None:
    """At most one byte past the limit. A symlink is not followed, since it could lead anywhere."""
    if call.report.is_symlink() or not call.report.is_file():
        return None
    with call.report.open("rb") as file:
        return file.read(limits.REPORT_BYTES + 1)
