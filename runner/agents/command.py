"""Agents that hand in their report as a file: any program, or a person."""

from pathlib import Path

from grammar import limits
from grammar.execution.reports import Usage
from runner.agents.protocol import Answer, Call, Failure, Invocation
from runner.agents.streams import LAST_WORDS, JsonObject, json_object, part
from runner.system.processes import tail


class CommandAgent:
    program: str | None = ""
    install = ""
    keeps_trace = False
    loads_skills = False
    needs_prices = False

    def skill_files(self, name: str, project: Path) -> list[Path]:
        return [root / ".agents" / "skills" / name / "SKILL.md" for root in (project, Path.home())]

    def how_to_report(self, call: Call) -> str:
        return f"Write the report to the file {call.report}"

    def invocation(self, call: Call, env: dict[str, str]) -> Invocation:
        return Invocation(list(call.settings.command), env)

    def answer(self, call: Call) -> Answer:
        """Beside its report, the file may hold `usage`, or `quota_until` in place of a report."""
        report = _report_in(call.report)
        extras = json_object(report or b"")
        until = extras.get("quota_until")
        streams = [tail(path, LAST_WORDS).strip() for path in (call.output, call.errors) if path.exists()]
        return Answer(
            report=report,
            usage=_usage(extras),
            failure=Failure("quota", "the agent's quota is used up", str(until)) if until else None,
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


def _usage(extras: JsonObject) -> Usage:
    try:
        return Usage.model_validate(part(extras, "usage"))
    except ValueError:
        return Usage()
